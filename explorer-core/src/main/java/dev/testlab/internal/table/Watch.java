package dev.testlab.internal.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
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

  public Post newPost() {
    Post post = new Post();
    posts.add(post);
    return post;
  }

  /** Returns the calls that are running now. */
  public List<Call> calls() {
    List<Call> calls = new ArrayList<>();
    for (Post post : posts) {
      Call call = post.current();
      if (call != null) {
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

  public void closeAll() {
    Post post = open.isEmpty() ? new Post() : newPost();
    for (Runnable close : open.values()) {
      post.enter(() -> "the closing of an opaque node");
      close.run();
      post.leave();
    }
  }
}
