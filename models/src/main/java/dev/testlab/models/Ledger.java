package dev.testlab.models;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Setup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writers each append one entry to a list. Every state has a new list, so no step is ever met
 * twice.
 */
public final class Ledger implements Model {
  record Entry(int writer) {}

  static final Address<Entry> LEDGER = Address.of("ledger");

  static final class Writer implements Node<Void> {
    @Constant final int id;

    Writer(int id) {
      this.id = id;
    }

    @Override
    public void onStart(Context<Void> context) {
      context.send(LEDGER, new Entry(id));
    }

    @Override
    public void onMessage(Void message, Context<Void> context) {}
  }

  static final class Book implements Node<Entry> {
    final List<Entry> entries = new ArrayList<>();

    @Override
    public void onMessage(Entry entry, Context<Entry> context) {
      entries.add(entry);
    }
  }

  @Override
  public void define(Setup setup) {
    List<Address<Void>> writers = Addresses.numbered("writer", setup.param("writers", 9));

    IntStream.range(0, writers.size())
        .forEach(id -> setup.node(writers.get(id), () -> new Writer(id)));
    var entries = setup.node(LEDGER, Book::new).map(book -> book.entries);

    setup.always("no_entry_twice", entries, all -> new HashSet<>(all).size() == all.size());
    setup.sometimes("every_entry_is_written", entries, all -> all.size() == writers.size());
  }
}
