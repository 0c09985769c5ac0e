package dev.testlab.live;

/**
 * The {@link Grammar} of hash order. A table with keys that hash by content has the one order that
 * its history gives it. For the others, the oracle tries every order.
 */
final class OrderRules {
  private OrderRules() {}

  static final String TEXT =
      """
      capacity
        1
        2
        4
        16
        64
      newSet
        new HashSet<>()
        new HashSet<>($capacity)
        ConcurrentHashMap.newKeySet()
      newMap
        new HashMap<>()
        new HashMap<>($capacity)
        new HashMap<>($capacity, 2f)
        new ConcurrentHashMap<>()
        new ConcurrentHashMap<>($capacity)
      // What may follow a collection to read it. The last three ignore its order.
      walk
        .toString()
        .stream().findFirst().orElse(null)
        .stream().map(String::valueOf).collect(Collectors.joining("+"))
        .stream().skip(1).toList()
        .stream().reduce((k, v) -> v).orElse(null)
        .stream().max(Comparator.comparingInt(k -> String.valueOf(k).length())).orElse(null)
        .stream().sorted().toList()
        .stream().mapToInt(k -> String.valueOf(k).length()).sum()
        .size()

      stringSet.field
        DURABLE Set<String> keys = $newSet;
        DURABLE Set<String> keys = new HashSet<>(List.of("q", "BB", "a"));
      stringSet.change
        keys.add($string);
        { keys.add(text); keys.add($literal); }
        { keys.remove($string); keys.add($string); }
        keys = new HashSet<>(keys);
        { for (int k = 0; k < 14; k++) { keys.add("fill" + k); } keys.removeIf(k -> k.length() > 2); }
      stringSet.read
        see(keys$walk);
        see(keys);
        for (String k : keys) { see(k); }
        keys.forEach(this::see);
        see(new ArrayList<>(keys));
        see(String.join("+", keys));
        see(Arrays.toString(keys.toArray()));
        { Iterator<String> k = keys.iterator(); if (k.hasNext()) { see(k.next()); k.remove(); } }
      stringSet.source
        keys
      stringSet.view
        n.keys.size()
        n.keys

      numberSet.field
        DURABLE Set<Integer> ids = $newSet;
        DURABLE Set<Integer> ids = new HashSet<>(List.of(17, 2));
      numberSet.change
        ids.add($box);
        Collections.addAll(ids, number, $box);
        { ids.clear(); ids.add($box); ids.add($box); }
        { for (int k = 100; k < 126; k++) { ids.add(k); } for (int k = 100; k < 126; k++) { ids.remove(k); } }
      numberSet.read
        see(ids$walk);
        { int v = 0; for (int k : ids) { v = v * 3 + k; } see(v); }
        see(new ArrayDeque<>(ids).peekLast());
        see(new LinkedHashSet<>(ids));
        see(Collections.max(ids.isEmpty() ? List.of(0) : ids));

      stringMap.field
        DURABLE Map<String, Integer> table = $newMap;
      stringMap.change
        table.put($string, $box);
        { table.put(text, 1); table.put($literal, 2); }
        { table.merge($string, 1, Integer::sum); table.computeIfAbsent($string, k -> 5); }
        { table.remove($string); table.putIfAbsent($string, 3); }
        table = new HashMap<>(table);
      stringMap.read
        see(table.keySet()$walk);
        see(table.values()$walk);
        see("in " + table);
        table.forEach((k, v) -> see(k + v));
        for (var e : table.entrySet()) { see(e.getKey()); e.setValue(seen.length()); }
        see(new LinkedHashMap<>(table));
      stringMap.source
        table.keySet()

      numberMap.field
        DURABLE Map<Integer, Set<String>> groups = $newMap;
      numberMap.change
        groups.computeIfAbsent($box, k -> new HashSet<>()).add($string);
        { groups.put(number, new HashSet<>(List.of(text, $literal))); groups.put($box, new HashSet<>()); }
        { for (int k = 100; k < 114; k++) { groups.put(k, Set.of()); } groups.keySet().removeIf(k -> k / 100 == 1); }
      numberMap.read
        see(groups.keySet()$walk);
        see(groups);
        see(groups.values().stream().flatMap(Set::stream).toList());

      localTable.field
        DURABLE List<String> arrived = new ArrayList<>(List.of("BB"));
      localTable.change
        arrived.add($string);
        arrived.add(0, $string);
      localTable.read
        see($local$walk);
      localTable.source
        $local
      local
        new HashSet<>(arrived)
        arrived.stream().collect(Collectors.toSet())
        arrived.stream().collect(Collectors.groupingBy(k -> k)).keySet()
        arrived.stream().collect(Collectors.toMap(k -> k, String::length, Integer::sum)).keySet()
        arrived.stream().collect(Collectors.toConcurrentMap(k -> k, k -> 1, Integer::sum)).keySet()

      setWrapper.field
        final Set<String> members = $newSet; final Set<String> exposed = Collections.unmodifiableSet(members);
        final Set<String> members = $newSet; final Set<String> exposed = members;
      setWrapper.change
        { members.add(text); members.add($literal); }
        members.remove($string);
      setWrapper.read
        see(exposed$walk);

      anySet
        Set.of("a", "q")
        Set.of("Aa", "BB", "p")
        Set.copyOf(List.of("a", "Aa", "a"))
        Stream.of("p", "q").collect(Collectors.toUnmodifiableSet())
      setOf.field
        DURABLE Set<String> options = $anySet;
      setOf.change
        options = $anySet;
        options = Set.copyOf(List.of(text, "p"));
        see(options.contains(text));
      setOf.read
        see([[options]]$walk);
        for (String k : [[options]]) { see(k); }
        see(new ArrayList<>([[options]]).get(0));
        see([[options]].iterator().next().equals([[options]].iterator().next()));
      setOf.source
        [[options]]

      mapOf.field
        DURABLE Map<String, Integer> prices = Map.of("a", 1, "q", 2);
      mapOf.change
        prices = Map.of("a", number, "p", 2, "q", 3);
        prices = Map.ofEntries(Map.entry("Aa", 1), Map.entry("BB", number));
        see(prices.get(text));
      mapOf.read
        see([[prices]].keySet()$walk);
        see([[prices]].values()$walk);
        [[prices]].forEach((k, v) -> see(k + v));
        see([[prices]]);

      constantSet.field
        static final Set<String> PEERS = $anySet;
        @Constant final Set<String> PEERS = $anySet;
      constantSet.change
        see(PEERS.contains(text));
      constantSet.read
        see([[PEERS]]$walk);
      constantSet.source
        [[PEERS]]

      // Each of these only grows or only shrinks, so one with the same keys is unmodified.
      colorSet.field
        DURABLE Set<Color> lit = $newSet;
      colorSet.change
        lit.add($color);
        { lit.add(color); lit.add($constantColor); }
      colorSet.read
        see([[lit]]$walk);
        for (Color k : [[lit]]) { see(k); }
      colorMap.field
        DURABLE Map<Color, Integer> stock = new HashMap<>(Map.of(Color.RED, 1, Color.GREEN, 2, Color.BLUE, 3));
        DURABLE Map<Color, Integer> stock = new ConcurrentHashMap<>(Map.of(Color.RED, 1, Color.BLUE, 3));
      colorMap.change
        stock.remove($color);
        stock.replace($color, number);
      colorMap.read
        see([[stock]].keySet()$walk);
        see([[stock]].values()$walk);

      localAny.field
        DURABLE Color favorite = Color.RED;
      localAny.change
        favorite = $color;
        favorite = [[new HashSet<>(List.of(favorite, color))]].iterator().next();
      localAny.read
        see([[$anySet]]$walk);
        see([[Stream.of(favorite, color).collect(Collectors.toSet())]]$walk);
        see([[Stream.of(favorite, Color.BLUE).collect(Collectors.groupingBy(k -> k))]].keySet()$walk);

      // The order within a bucket is that of the table from which the keys were copied.
      seededTable.field
        DURABLE Set<String> seeded = new HashSet<>();
        DURABLE Set<String> seeded = new HashSet<>([[Set.of("Aa", "BB")]]);
      seededTable.change
        seeded.addAll([[$anySet]]);
        seeded.add($string);
      seededTable.read
        see(seeded$walk);
      """;
}
