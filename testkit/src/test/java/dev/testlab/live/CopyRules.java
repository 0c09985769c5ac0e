package dev.testlab.live;

/**
 * The {@link Grammar} of what a copy can lose within one node: what a collection allows and throws,
 * the link from a wrapper to what it wraps, and the identity of values.
 */
final class CopyRules {
  private CopyRules() {}

  static final String TEXT =
      """
      caught
        catch (RuntimeException e) { see(e.getClass().getSimpleName()); }

      frozenList.field
        DURABLE List<String> frozen = $fixedList;
      frozenList.change
        frozen = $fixedList;
        frozen = List.copyOf(frozen);
        frozen = Stream.of($string).toList();
      frozenList.read
        try { $listUse see(frozen); } $caught
      fixedList
        List.of()
        List.of("a")
        List.of("q", "a", "p")
        Collections.emptyList()
        Collections.singletonList("a")
        Collections.nCopies(2, "a")
        Arrays.asList("q", "a")
        Stream.of("q", "a").toList()
        Stream.<String>empty().toList()
        Stream.of("a").collect(Collectors.toUnmodifiableList())
      listUse
        see(frozen.contains(null));
        see(frozen.indexOf(null));
        frozen.clear();
        Collections.sort(frozen);
        frozen.add(text);
        frozen.set(0, text);
        frozen.remove("zz");
        frozen.removeIf(k -> k.isEmpty());
        frozen.addAll(List.of());
        see(frozen.get(2));

      frozenSet.field
        DURABLE Set<String> fixed = $fixedSet;
      frozenSet.change
        fixed = $fixedSet;
        fixed = Set.copyOf(fixed);
      frozenSet.read
        try { $setUse see(fixed.size()); } $caught
      fixedSet
        Set.of()
        Set.of("a")
        Set.of("q", "a", "p")
        Collections.emptySet()
        Collections.singleton("a")
        new HashSet<>(List.of("a"))
        new TreeSet<>(List.of("a"))
      setUse
        see(fixed.contains(null));
        fixed.clear();
        fixed.add(text);
        fixed.remove("zz");
        fixed.removeAll(List.of("zz"));
        fixed.removeIf(k -> k.isEmpty());

      frozenMap.field
        DURABLE Map<String, Integer> rates = $fixedMap;
      frozenMap.change
        rates = $fixedMap;
        rates = Map.copyOf(rates);
      frozenMap.read
        try { $mapUse see(rates.size()); } $caught
      fixedMap
        Map.of()
        Map.of("a", 1)
        Map.of("a", 1, "q", 2)
        Collections.emptyMap()
        Collections.singletonMap("a", 1)
        new HashMap<>()
        new ConcurrentHashMap<>()
      mapUse
        see(rates.get(null));
        see(rates.containsValue(null));
        rates.clear();
        rates.remove("zz");
        rates.putIfAbsent("a", 2);
        rates.computeIfPresent("zz", (k, v) -> 2);
        rates.replaceAll((k, v) -> v);

      listWrapper.field
        List<String> backing = new ArrayList<>(); List<String> wrapper = $wrapped;
      listWrapper.change
        backing.add($string);
        backing = new ArrayList<>(backing);
        wrapper = $wrapped;
      listWrapper.read
        see(wrapper);
        try { wrapper.add(text); see(backing); } $caught
      listWrapper.source
        wrapper
      wrapped
        Collections.unmodifiableList(backing)
        Collections.synchronizedList(backing)
        Collections.unmodifiableList(new ArrayList<>(backing))

      mapWrapper.field
        final Map<String, Integer> inner = new TreeMap<>(); final Map<String, Integer> outer = Collections.unmodifiableMap(inner);
        final Map<String, Integer> inner = new LinkedHashMap<>(); final Map<String, Integer> outer = Collections.synchronizedMap(inner);
      mapWrapper.change
        inner.put($string, $box);
        inner.remove($string);
      mapWrapper.read
        see(outer);
        try { outer.remove(text); see(inner); } $caught

      recent.field
        DURABLE Map<String, Integer> recent = new LinkedHashMap<>(4, 0.75f, true);
      recent.change
        recent.put($string, $box);
        recent.get($string);
      recent.read
        see(recent.keySet());

      // Equal strings, of which some are the same object.
      someString
        $string
        OPEN
        "A" + "a"
        text + ""
        "A" + "aq".charAt(0)
        new String($literal)
        text.intern()
      sameString.field
        DURABLE String last = OPEN; DURABLE String other = "Aa";
        DURABLE String last = new String(OPEN); String other = "a";
      sameString.change
        last = $someString;
        other = $someString;
        other = last;
      sameString.read
        see(last == text);
        see(last == other);
        see(last != OPEN);
        see(text == $literal);
        see(other.equals(last) + "/" + (other == last));
      sameString.source
        List.of(last)
      sameString.view
        (n.last == OPEN)

      sameBox.field
        DURABLE Integer amount = 1009; DURABLE Integer limit = 1009;
        Integer amount = LIMIT; Integer limit = amount;
      sameBox.change
        amount = $box;
        amount = LIMIT;
        limit = amount;
        limit = amount + 0;
      sameBox.read
        see(amount == limit);
        see(amount == number);
        see(limit != LIMIT);
        see(amount == number.intValue());

      sameRecord.field
        DURABLE Item current = NONE; DURABLE Item previous = new Item("Aa", 1009);
      sameRecord.change
        current = item;
        current = NONE;
        current = new Item(current.name(), current.amount());
        previous = current;
      sameRecord.read
        see(current == NONE);
        see(current == previous);
        see(item == current);
        see(current.name() == previous.name());
        see(current.equals(previous));
      sameRecord.view
        (n.current == n.previous)

      sentinel.field
        static final Object GONE = $marker; DURABLE Object slot = GONE;
        static final Object GONE = $marker; DURABLE Object slot = "a";
      sentinel.change
        slot = GONE;
        slot = $string;
        slot = $marker;
      sentinel.read
        see(slot == GONE);
        see(GONE.equals(slot));
      marker
        new Object()
        new byte[0]
        new String("Aa")
        new Item("Aa", 1009)
        new Holder(List.of())

      sameElement.field
        DURABLE List<String> names = new ArrayList<>(List.of("Aa")); DURABLE String chosen = "Aa";
      sameElement.change
        names.add($someString);
        names.add(chosen);
        chosen = names.get(names.size() - 1);
        chosen = $someString;
      sameElement.read
        for (String k : names) { see(k == chosen); }
        see(names.stream().filter(k -> k != chosen).count());
        see(names.contains(chosen));
      """;
}
