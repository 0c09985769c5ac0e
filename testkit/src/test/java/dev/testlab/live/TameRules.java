package dev.testlab.live;

/** The {@link Grammar} of values, and of collections whose order the JDK specifies. */
final class TameRules {
  private TameRules() {}

  static final String TEXT =
      """
      // "Aa" and "BB" always share a bucket; "p" joins them, and "q" joins "a", in 16 buckets.
      literal
        "Aa"
        "BB"
        "p"
        "a"
        "q"
      // 1, 17, 1009 and 1025 share one of 16 buckets. The last two are outside the cache of boxes.
      digits
        1
        2
        17
        1009
        1025
      constantColor
        Color.RED
        Color.GREEN
        Color.BLUE
      string
        text
        item.name()
        $literal
      box
        number
        item.amount()
        Integer.valueOf($digits)
      color
        color
        $constantColor
      condition
        text.equals($literal)
        number > 10
        color != $constantColor
        seen.length() % 2 == 0

      list.field
        DURABLE List<String> list = new ArrayList<>();
        DURABLE List<String> list = new ArrayList<>(List.of("q", "Aa"));
        DURABLE List<String> list = new LinkedList<>();
      list.change
        list.add($string);
        list.add(0, $string);
        list.remove($string);
        list.sort(Comparator.reverseOrder());
        list.removeIf(k -> k.length() > 1);
      list.read
        see(list);
        see(list.indexOf($string));
        see(list.stream().distinct().collect(Collectors.joining("+")));
        if (list.size() > 2) { see(list.get(3)); }
      list.source
        list
      list.view
        n.list

      deque.field
        DURABLE Deque<Integer> deque = new ArrayDeque<>();
        DURABLE Deque<Integer> deque = new ArrayDeque<>(1);
      deque.change
        deque.addLast($box);
        deque.push($box);
        deque.pollLast();
      deque.read
        see(deque);
        see(deque.poll());
        if ($condition) { see(deque.element()); }

      sorted.field
        DURABLE TreeMap<String, Integer> sorted = new TreeMap<>();
        DURABLE TreeMap<String, Integer> sorted = new TreeMap<>(Comparator.reverseOrder());
      sorted.change
        sorted.put($string, $box);
        sorted.merge($string, 1, Integer::sum);
        sorted.pollFirstEntry();
      sorted.read
        see(sorted);
        see(sorted.ceilingKey($string));
      sorted.source
        sorted.keySet()

      linked.field
        DURABLE Map<String, Item> linked = new LinkedHashMap<>();
      linked.change
        linked.put($string, item);
        linked.putIfAbsent($string, item);
        linked.remove($string);
      linked.read
        see(linked.keySet());
        for (Item v : linked.values()) { see(v.amount()); }
      linked.source
        linked.keySet()

      colors.field
        DURABLE EnumSet<Color> colors = EnumSet.noneOf(Color.class);
      colors.change
        colors.add($color);
        colors.remove($color);
        colors = EnumSet.complementOf(colors);
      colors.read
        see(colors);
        see(colors.contains($color));

      lookup.field
        DURABLE Map<String, Integer> lookup = new HashMap<>();
        DURABLE Map<String, Integer> lookup = new ConcurrentHashMap<>();
      lookup.change
        lookup.put($string, $box);
        lookup.merge($string, 1, Integer::sum);
        lookup.remove($string);
      lookup.read
        see(lookup.get($string));
        see(new TreeMap<>(lookup));
        see(lookup.values().stream().mapToInt(v -> v).sum());
      lookup.view
        new TreeSet<>(n.lookup.keySet())

      alias.field
        List<String> first = new ArrayList<>(); List<String> second = first;
        DURABLE List<String> first = new ArrayList<>(); DURABLE List<String> second = new ArrayList<>();
      alias.change
        first.add($string);
        second.add($string);
        second = first;
        second = new ArrayList<>(first);
      alias.read
        see(second);
        { first.add("p"); see(second.size()); }

      equality.field
        DURABLE Item held = NONE; DURABLE String name = OPEN;
      equality.change
        held = item;
        held = new Item($string, $box);
        name = $string;
      equality.read
        see(held.equals(item));
        see(NONE.equals(held));
        see(name.equals($string));
        see(held.amount().equals($box));
      equality.view
        n.held.name()
      """;
}
