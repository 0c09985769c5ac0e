package dev.testlab.internal.table;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Knows which threads are inside users' code, so that a watchdog can name the call that hangs, and
 * what that code has left open.
 */
public final class Watch {
  private final Queue<Post> posts = new ConcurrentLinkedQueue<>();
  private final Map<Object, Runnable> open = new ConcurrentHashMap<>();
  private final Set<Thread> apart = ConcurrentHashMap.newKeySet();
  private final Set<Call> inner = ConcurrentHashMap.newKeySet();

  /** By node: what ended the closing of one of its resources half-way. */
  public final Map<String, String> refusedClosings = new ConcurrentSkipListMap<>();

  /** One call into users' code. The watchdog tells calls apart by identity. */
  public static final class Call {
    public final Thread thread = Thread.currentThread();
    public final Supplier<String> name;

    /** The node, if the call is on a step that may never really occur; otherwise -1. */
    public final int speculatesOn;

    private Call(Supplier<String> name, int speculatesOn) {
      this.speculatesOn = speculatesOn;
      this.name = name;
    }
  }

  /** Where one thread at a time says what it is running. */
  public static final class Post {
    private final AtomicReference<@Nullable Call> current = new AtomicReference<>();

    public int speculatesOn = -1;

    private Post() {}

    /** {@code name} may be called later, by another thread. */
    public void enter(Supplier<String> name) {
      current.lazySet(new Call(name, speculatesOn));
    }

    public void leave() {
      current.lazySet(null);
    }

    public @Nullable Call current() {
      return current.get();
    }
  }

  /** How long users' code may run at a time. */
  public volatile Duration limit = Duration.ofSeconds(10);

  /** The JDBC URL that the user gave, if any. It may hold a password, so it is no parameter. */
  public volatile String databaseUrl = "";

  /**
   * Runs work that may take long, such as starting a server, and keeps its own watch on users'
   * code.
   */
  public <T> T unwatched(Supplier<T> work) {
    boolean isOutermost = apart.add(Thread.currentThread());
    try {
      return work.get();
    } finally {
      if (isOutermost) {
        apart.remove(Thread.currentThread());
      }
    }
  }

  public Post newPost() {
    Post post = new Post();
    posts.add(post);
    return post;
  }

  /**
   * Returns the calls that are running now. An inner one comes first, since it may hold up another.
   */
  public List<Call> calls() {
    List<Call> calls = new ArrayList<>(inner);
    for (Post post : posts) {
      Call call = post.current();
      if (call != null && !apart.contains(call.thread)) {
        calls.add(call);
      }
    }
    return calls;
  }

  /** Has {@code close} run when the job ends, unless {@code owner} has been forgotten by then. */
  public void closeAtEnd(Object owner, Runnable close) {
    open.putIfAbsent(owner, close);
  }

  public void forget(Object owner) {
    open.remove(owner);
  }

  /** Runs users' code under a name of its own, at any time and on any thread. */
  public void watched(String name, Runnable code) {
    Call call = new Call(() -> name, -1);
    inner.add(call);
    try {
      code.run();
    } finally {
      inner.remove(call);
    }
  }

  public void closeAll() {
    open.values().forEach(Runnable::run);
  }
}
