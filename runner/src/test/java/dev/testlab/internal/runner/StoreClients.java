package dev.testlab.internal.runner;

import dev.testlab.Address;
import dev.testlab.Context;
import dev.testlab.KeyValueStore;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import java.util.Map;
import java.util.TreeMap;

/** Three clients of one store. A sample checkpoint holds its states, so it must not change. */
public final class StoreClients implements Model {
  private static final Address<KeyValueStore.Operation> SERVER = Address.of("server");

  boolean hasTime;

  record Answer(Object value) {}

  static final class Server implements Node<KeyValueStore.Operation> {
    final Map<Object, Object> entries = new TreeMap<>();

    @Override
    public void onMessage(
        KeyValueStore.Operation operation, Context<KeyValueStore.Operation> context) {
      Object value = null;
      if (operation instanceof KeyValueStore.Put put) {
        entries.put(put.key(), put.value());
      } else {
        value = entries.get(((KeyValueStore.Get) operation).key());
      }
      context.send(Address.<Answer>of(context.sender().name()), new Answer(value));
    }
  }

  static final class Client implements Node<Answer> {
    final int id;
    int done;

    Client(int id) {
      this.id = id;
    }

    @Override
    public void onStart(Context<Answer> context) {
      String key = "k" + (id + done) % 2;
      KeyValueStore.Operation operation =
          done == 1 ? new KeyValueStore.Get(key) : new KeyValueStore.Put(key, id);
      context.invoke(operation);
      context.send(SERVER, operation);
    }

    @Override
    public void onMessage(Answer answer, Context<Answer> context) {
      context.complete(answer.value());
      if (++done < 3) {
        onStart(context);
      }
    }
  }

  @Override
  public void define(Setup setup) {
    setup.node(SERVER, Server::new);
    for (int number = 0; number < 3; number++) {
      int id = number;
      setup.node(Address.<Answer>of("c" + id), () -> new Client(id));
    }
    setup.linearizable("linearizable", KeyValueStore::new);
    if (hasTime) {
      setup.time();
    }
  }
}
