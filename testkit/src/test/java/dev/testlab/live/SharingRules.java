package dev.testlab.live;

/**
 * The {@link Grammar} of what lies outside a node's state: the program's mutable statics, and the
 * list that {@code define} hands to each node whose constructor takes one.
 */
final class SharingRules {
  private SharingRules() {}

  static final String TEXT =
      """
      // No outcome depends on these: the cache only holds what its function would give again.
      idleStatic.field
        DURABLE int handled;
      idleStatic.change
        calls++;
        touched = true;
        log.add(text + number);
        cache.merge("calls", 1, Integer::sum);
      idleStatic.read
        see(++handled);
        see(cache.computeIfAbsent($string, String::length));

      counter.field
        DURABLE int ticket;
      counter.change
        calls++;
        ticket = ++calls;
      counter.read
        see(calls > 2);
        see(calls % 2);
        see(ticket);
      counter.view
        (calls > 1)

      flag.field
        DURABLE boolean wasFirst;
      flag.change
        touched = true;
        touched = !touched;
        if (!touched) { touched = true; wasFirst = true; }
      flag.read
        see(touched);
        see(wasFirst);

      log.field
        DURABLE int position;
      log.change
        log.add($string);
        { position = log.size(); log.add(text); }
        log.clear();
      log.read
        see(log.contains($string));
        see(position);
      log.view
        log.isEmpty()

      cache.field
        DURABLE Integer cached;
      cache.change
        cache.put($string, $box);
        cached = cache.computeIfAbsent($string, k -> number);
        cache.remove($string);
      cache.read
        see(cache.get($string));
        see(cached);

      handedIn
        final List<String> kept; NODE(List<String> store) { kept = store; } List<String> store() { return kept; }
        @Constant final List<String> kept; NODE(List<String> store) { kept = store; } List<String> store() { return kept; }
        final Holder kept; NODE(List<String> store) { kept = new Holder(store); } List<String> store() { return kept.names; }
        @Constant final Holder kept; NODE(List<String> store) { kept = new Holder(store); } List<String> store() { return kept.names; }
        final Map<String, Holder> kept = new HashMap<>(); NODE(List<String> store) { kept.put("a", new Holder(store)); } List<String> store() { return kept.get("a").names; }
        @Constant final Supplier<List<String>> kept; NODE(List<String> store) { kept = () -> store; } List<String> store() { return kept.get(); }
      store.field
        $handedIn
      store.change
        store().add($string);
        store().remove($string);
        store().replaceAll(k -> text);
      store.read
        see(store());
        see(store().contains($string));
        see(store().size() > 2);
      store.source
        store()
      store.view
        store.size()
        n.store().size()

      readStore.field
        $handedIn
      readStore.change
        see(store().size());
      readStore.read
        see(store().indexOf($string));

      ownConstant.field
        final List<String> own = new ArrayList<>(); @Constant final Predicate<String> knows = own::contains;
        final List<String> own = new ArrayList<>(); @Constant final Predicate<String> knows = k -> own.contains(k);
        final List<String> own = new ArrayList<>(); @Constant final Predicate<String> knows = Collections.unmodifiableList(own)::contains;
      ownConstant.change
        own.add($string);
      ownConstant.read
        see(knows.test($string));
      """;
}
