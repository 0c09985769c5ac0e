package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.View;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Figure 8 of the Raft paper. A leader commits any entry that a majority has, also one of an
 * earlier term, which a later leader may lack. The fix commits only entries of the present term,
 * and with them those before. An entry is told by its term alone.
 */
public final class RaftFigure8 implements Model {
  sealed interface Message {}

  record ElectionTimeout() implements Message {}

  /** A client's command reaches the leader. */
  record Command() implements Message {}

  sealed interface FromPeer extends Message {
    int term();
  }

  record RequestVote(int term, int lastTerm, int length) implements FromPeer {}

  record Vote(int term) implements FromPeer {}

  record Append(int term, int index, int previousTerm, int entry) implements FromPeer {}

  record Appended(int term, int index) implements FromPeer {}

  record Refused(int term, int index) implements FromPeer {}

  enum Role {
    FOLLOWER,
    CANDIDATE,
    LEADER
  }

  /** A log, and the term in which it was committed or in which its owner was elected. */
  record Log(int term, List<Integer> entries) {}

  static final class Server implements Node<Message> {
    @Constant final List<Address<Message>> cluster;
    @Constant final int lastTerm;
    @Constant final int capacity;
    @Constant final boolean commitsOwnTermOnly;
    int term;
    boolean hasVoted;
    Role role = Role.FOLLOWER;
    final List<Integer> log = new ArrayList<>();
    Log committed = new Log(0, List.of());
    Log elected = new Log(0, List.of());

    Server(List<Address<Message>> cluster, int lastTerm, int capacity, boolean commitsOwnTermOnly) {
      this.cluster = cluster;
      this.lastTerm = lastTerm;
      this.capacity = capacity;
      this.commitsOwnTermOnly = commitsOwnTermOnly;
    }

    @Override
    public void onStart(Context<Message> context) {
      context.setTimer(new ElectionTimeout());
    }

    @Override
    public void onMessage(Message message, Context<Message> context) {
      if (message instanceof FromPeer fromPeer) {
        onPeerMessage(fromPeer, context);
      } else if (message instanceof Command) {
        log.add(term);
        Addresses.sendToOthers(cluster, append(log.size() - 1), context);
      } else {
        term++;
        hasVoted = true;
        role = Role.CANDIDATE;
        Addresses.sendToOthers(
            cluster, new RequestVote(term, termBefore(log.size()), log.size()), context);
      }
      arm(new ElectionTimeout(), role != Role.LEADER && term < lastTerm, context);
      arm(
          new Command(),
          role == Role.LEADER && log.size() < capacity && !log.contains(term),
          context);
    }

    private void onPeerMessage(FromPeer message, Context<Message> context) {
      if (message.term() < term) {
        return;
      } else if (message.term() > term) {
        term = message.term();
        hasVoted = false;
        role = Role.FOLLOWER;
      }
      if (message instanceof RequestVote request) {
        vote(request, context);
      } else if (message instanceof Vote && role == Role.CANDIDATE) {
        lead(context);
      } else if (message instanceof Append append) {
        store(append, context);
      } else if (message instanceof Appended appended && role == Role.LEADER) {
        commit(appended.index());
      } else if (message instanceof Refused refused && role == Role.LEADER) {
        context.send(context.sender(), append(refused.index() - 1));
      }
      if (message instanceof Appended appended
          && role == Role.LEADER
          && appended.index() + 1 < log.size()) {
        context.send(context.sender(), append(appended.index() + 1));
      }
    }

    private void vote(RequestVote request, Context<Message> context) {
      int ownLastTerm = termBefore(log.size());
      boolean isUpToDate =
          request.lastTerm() > ownLastTerm
              || (request.lastTerm() == ownLastTerm && request.length() >= log.size());
      if (!hasVoted && isUpToDate) {
        hasVoted = true;
        context.send(context.sender(), new Vote(term));
      }
    }

    /** Of three servers, one vote besides its own is a majority. */
    private void lead(Context<Message> context) {
      role = Role.LEADER;
      elected = new Log(term, List.copyOf(log));
      if (!log.isEmpty()) {
        Addresses.sendToOthers(cluster, append(log.size() - 1), context);
      }
    }

    private void store(Append append, Context<Message> context) {
      role = Role.FOLLOWER;
      if (append.index() > log.size() || termBefore(append.index()) != append.previousTerm()) {
        context.send(context.sender(), new Refused(term, append.index()));
        return;
      }
      if (append.index() == log.size() || log.get(append.index()) != append.entry()) {
        log.subList(append.index(), log.size()).clear();
        log.add(append.entry());
      }
      context.send(context.sender(), new Appended(term, append.index()));
    }

    /** Likewise, the leader and one follower are a majority. */
    private void commit(int index) {
      if (index >= committed.entries().size() && (!commitsOwnTermOnly || log.get(index) == term)) {
        committed = new Log(term, List.copyOf(log.subList(0, index + 1)));
      }
    }

    private Append append(int index) {
      return new Append(term, index, termBefore(index), log.get(index));
    }

    private int termBefore(int index) {
      return index == 0 ? 0 : log.get(index - 1);
    }

    private static void arm(Message timer, boolean isWanted, Context<Message> context) {
      if (isWanted) {
        context.setTimer(timer);
      } else {
        context.cancelTimer(timer);
      }
    }
  }

  /** Whoever is elected after an entry was committed must have it. */
  private static boolean survive(List<Log> commits, List<Log> elections) {
    return commits.stream()
        .allMatch(
            commit ->
                elections.stream()
                    .allMatch(
                        leader ->
                            leader.term() <= commit.term()
                                || Collections.indexOfSubList(leader.entries(), commit.entries())
                                    == 0));
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    int terms = setup.param("terms", 4);
    int capacity = setup.param("entries", 2);
    List<Address<Message>> cluster = Addresses.numbered("node", 3);
    var servers =
        cluster.stream()
            .map(address -> setup.node(address, () -> new Server(cluster, terms, capacity, fixed)))
            .toList();
    setup.symmetric(servers);

    var commits =
        View.all(servers.stream().map(server -> server.map(node -> node.committed)).toList());
    var elections =
        View.all(servers.stream().map(server -> server.map(node -> node.elected)).toList());
    setup.always(
        "committed_entries_survive",
        View.of(commits, elections, RaftFigure8::survive),
        holds -> holds);
    setup.sometimes(
        "a_full_log_is_committed",
        commits,
        all -> all.stream().anyMatch(commit -> commit.entries().size() == capacity));
  }
}
