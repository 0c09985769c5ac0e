package dev.testlab.models;

import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import dev.testlab.models.Paxos.Accept;
import dev.testlab.models.Paxos.Prepare;
import dev.testlab.models.Paxos.ToAcceptor;

/**
 * A well-known misreading of Paxos Made Simple: accepting a ballot does not raise the promise, so
 * an older ballot can overwrite a chosen value. The fix lets accepting also promise.
 */
public final class PaxosAccept implements Model {
  static final class Acceptor implements Node<ToAcceptor> {
    @Constant final boolean acceptingPromises;
    int promised;
    int ballot;
    int value;

    Acceptor(boolean acceptingPromises) {
      this.acceptingPromises = acceptingPromises;
    }

    @Override
    public void onMessage(ToAcceptor message, Context<ToAcceptor> context) {
      if (message instanceof Prepare prepare && prepare.ballot() > promised) {
        promised = prepare.ballot();
        context.send(context.sender(), new Paxos.Promise(promised, ballot, value));
      } else if (message instanceof Accept accept && accept.ballot() >= promised) {
        promised = acceptingPromises ? accept.ballot() : promised;
        ballot = accept.ballot();
        value = accept.value();
        context.send(context.sender(), new Paxos.Accepted(ballot));
      }
    }
  }

  @Override
  public void define(Setup setup) {
    boolean fixed = setup.param("fixed", false);
    Paxos.declare(setup, setup.param("proposers", 3), () -> new Acceptor(fixed));
  }
}
