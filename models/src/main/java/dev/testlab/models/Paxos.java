package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Single-decree Paxos. Proposer p, from 1, has ballot p and would like the value p. */
public final class Paxos implements Model {
  sealed interface ToAcceptor {}

  record Prepare(int ballot) implements ToAcceptor {}

  record Accept(int ballot, int value) implements ToAcceptor {}

  sealed interface ToProposer {}

  record Promise(int ballot, int acceptedBallot, int acceptedValue) implements ToProposer {}

  record Accepted(int ballot) implements ToProposer {}

  enum Phase {
    PREPARING,
    ACCEPTING,
    DECIDED
  }

  static final class Acceptor implements Node<ToAcceptor> {
    int promised;
    int ballot;
    int value;

    @Override
    public void onMessage(ToAcceptor message, Context<ToAcceptor> context) {
      if (message instanceof Prepare prepare && prepare.ballot() > promised) {
        promised = prepare.ballot();
        context.send(context.sender(), new Promise(promised, ballot, value));
      } else if (message instanceof Accept accept && accept.ballot() >= promised) {
        promised = accept.ballot();
        ballot = accept.ballot();
        value = accept.value();
        context.send(context.sender(), new Accepted(ballot));
      }
    }
  }

  static final class Proposer implements Node<ToProposer> {
    @Constant final int ballot;
    @Constant final List<Address<ToAcceptor>> acceptors;
    Phase phase = Phase.PREPARING;
    final Set<Address<ToAcceptor>> acks = new HashSet<>();
    int best;
    int value;

    Proposer(int ballot, List<Address<ToAcceptor>> acceptors) {
      this.ballot = ballot;
      this.acceptors = acceptors;
      this.value = ballot;
    }

    @Override
    public void onStart(Context<ToProposer> context) {
      acceptors.forEach(acceptor -> context.send(acceptor, new Prepare(ballot)));
    }

    @Override
    public void onMessage(ToProposer message, Context<ToProposer> context) {
      if (message instanceof Promise promise && phase == Phase.PREPARING) {
        if (promise.acceptedBallot() > best) {
          best = promise.acceptedBallot();
          value = promise.acceptedValue();
        }
        if (completesMajority(context.sender())) {
          best = 0;
          phase = Phase.ACCEPTING;
          acceptors.forEach(acceptor -> context.send(acceptor, new Accept(ballot, value)));
        }
      } else if (message instanceof Accepted
          && phase == Phase.ACCEPTING
          && completesMajority(context.sender())) {
        phase = Phase.DECIDED;
      }
    }

    /** Counts one answer, and clears the count once it is a majority. */
    private boolean completesMajority(Address<ToAcceptor> acceptor) {
      acks.add(acceptor);
      if (acks.size() <= acceptors.size() / 2) {
        return false;
      }
      acks.clear();
      return true;
    }

    Optional<Integer> decision() {
      return phase == Phase.DECIDED ? Optional.of(value) : Optional.empty();
    }
  }

  @Override
  public void define(Setup setup) {
    declare(setup, setup.param("proposers", 2), Acceptor::new);
  }

  static <N extends Node<ToAcceptor>> void declare(
      Setup setup, int proposerCount, Supplier<N> acceptor) {
    List<Address<ToProposer>> proposers = Addresses.numbered("proposer", proposerCount);
    List<Address<ToAcceptor>> acceptors =
        Addresses.numbered("acceptor", setup.param("acceptors", 3));

    var decisions =
        View.all(
            IntStream.range(0, proposers.size())
                .mapToObj(
                    index ->
                        setup
                            .node(proposers.get(index), () -> new Proposer(index + 1, acceptors))
                            .map(Proposer::decision))
                .toList());
    setup.symmetric(acceptors.stream().map(address -> setup.node(address, acceptor)).toList());

    setup.always(
        "agreement",
        decisions,
        all -> all.stream().flatMap(Optional::stream).distinct().count() <= 1);
    setup.sometimes(
        "a_value_is_decided", decisions, all -> all.stream().anyMatch(Optional::isPresent));
  }
}
