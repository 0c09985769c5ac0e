package dev.testlab.internal.hooks;

import static java.util.Objects.requireNonNull;

import dev.testlab.internal.heap.JdkAccess;
import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs just before a call that reaches the outside world, or that Testlab cannot control. */
public final class Guards {
  private Guards() {}

  // Each gets the call's receiver, if it has one, and then its arguments.

  public static void writesFile(String call, @Nullable Object[] values) {
    reach("writes the file", false, fileIn(call, values));
    if (call.matches(".*\\.(move|renameTo)")) {
      reach("writes the file", false, fileIn(call, Arrays.copyOfRange(values, 1, values.length)));
    }
  }

  /** For a call that has the source first. */
  public static void copiesFile(String call, @Nullable Object[] values) {
    if (values[1] instanceof Path) {
      writesFile(call, new Object[] {values[1]});
    }
  }

  public static void opensFile(String call, @Nullable Object[] values) {
    reach("writes the file", true, fileIn(call, values));
  }

  /** For a call that only reads, unless an option or a mode says otherwise. */
  public static void mayOpenFile(String call, @Nullable Object[] values) {
    String options =
        values[1] instanceof Object[] array ? Arrays.toString(array) : String.valueOf(values[1]);
    if (options.matches("rw.*|.*(WRITE|APPEND|DELETE).*")) {
      opensFile(call, values);
    }
  }

  private static String fileIn(String call, @Nullable Object[] values) {
    for (Object value : values) {
      if (value instanceof Path
          || value instanceof File
          || (value instanceof String && !call.contains("Temp"))) {
        return value.toString();
      }
    }
    return System.getProperty("java.io.tmpdir");
  }

  public static void opensSocket(String call, @Nullable Object[] values) {
    String host = "localhost";
    String port = "";
    for (Object value : values) {
      Object place = value != null && call.startsWith("HttpClient") ? uriOf(value) : value;
      if (place instanceof URL url) {
        if (url.getProtocol().matches("file|jrt|memory")
            || url.toString().startsWith("jar:file:")) {
          return;
        }
        place = URI.create(url.getProtocol() + "://" + url.getAuthority());
      }
      if (place instanceof URI uri) {
        host = String.valueOf(uri.getHost());
        port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
        break;
      } else if (place instanceof InetSocketAddress address) {
        host = address.getHostString();
        port = ":" + address.getPort();
        break;
      } else if (place instanceof Integer number) {
        port = ":" + number;
        break;
      } else if (place instanceof InetAddress address) {
        host = new InetSocketAddress(address, 0).getHostString();
      } else if (place instanceof String || place instanceof SocketAddress) {
        host = place.toString();
      }
    }
    reach("opens a socket for", true, host + port);
  }

  /** By reflection, since a runtime need not have the HTTP client's module. */
  private static Object uriOf(Object value) {
    for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().equals("java.net.http.HttpRequest")) {
        return requireNonNull(JdkAccess.call(JdkAccess.method(type, "uri"), value));
      }
    }
    return value;
  }

  public static void startsProcess(String call, @Nullable Object[] values) {
    for (Object value : values) {
      if (value instanceof List<?> pipeline) {
        pipeline.forEach(builder -> startsProcess(call, new Object[] {builder}));
      } else if (value instanceof ProcessBuilder builder) {
        reach("starts the process", false, builder.command().stream().findFirst().orElse(""));
      } else if (value instanceof String || value instanceof String[]) {
        String[] words =
            value instanceof String line ? line.strip().split("\\s+") : (String[]) value;
        reach("starts the process", false, words.length == 0 ? "" : words[0]);
        return;
      }
    }
  }

  /** For what every node, and Testlab too, would see. */
  public static void changesJvm(String call, @Nullable Object[] values) {
    reach("changes the whole JVM with", false, call);
  }

  public static void endsJvm(String call, @Nullable Object[] values) {
    refuse("calls " + call + ", which would end Testlab too; throw an exception instead");
  }

  public static void usesThreads(String call, @Nullable Object[] values) {
    Scope scope = Scopes.current();
    if (scope != null && scope.otherThreads(null, Integer.MAX_VALUE) != null) {
      refuse(
          "calls " + call + ", whose threads Testlab cannot schedule; use an executor or a future");
    }
  }

  public static void loadsCode(String call, @Nullable Object[] values) {
    reach("loads code that Testlab cannot rewrite with", true, call);
  }

  private static void reach(String action, boolean staysOpen, String name) {
    Scope scope = Scopes.current();
    if (scope != null) {
      scope.reachOutside(action, name, staysOpen);
    }
  }

  /** For a controlled call that is made by reflection, and so cannot be rewritten. */
  public static void reflects(String call) {
    refuse("calls " + call + " by reflection, where Testlab cannot control it; call it directly");
  }

  private static void refuse(String what) {
    Scope scope = Scopes.current();
    if (scope != null) {
      throw scope.refuse(what);
    }
  }
}
