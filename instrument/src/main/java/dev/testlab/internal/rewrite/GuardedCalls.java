package dev.testlab.internal.rewrite;

import org.jspecify.annotations.Nullable;

/** The JDK's calls that reach the outside world or cannot be controlled, each with its guard. */
final class GuardedCalls {
  private GuardedCalls() {}

  /**
   * Returns the name of a method of {@link Guards}, or null. {@code owner} is a class of the JDK.
   */
  static @Nullable String guardOf(String owner, Call call) {
    String parameters = call.parameterList();
    return switch (owner) {
      case "java/nio/file/Files" -> ofFiles(call.name());
      case "java/io/File" ->
          named(
              call,
              "createNewFile|createTempFile|delete|deleteOnExit|mkdirs?|renameTo|set.*",
              "writesFile");
      case "java/io/FileOutputStream",
          "java/io/FileWriter",
          "java/io/PrintWriter",
          "java/io/PrintStream",
          "java/util/Formatter" ->
          call.isConstructor()
                  && (parameters.startsWith("Ljava/lang/String;")
                      || parameters.startsWith("Ljava/io/File;"))
              ? "opensFile"
              : null;
      case "java/io/RandomAccessFile" -> named(call, "<init>", "mayOpenFile");
      case "java/nio/channels/FileChannel", "java/nio/channels/AsynchronousFileChannel" ->
          named(call, "open", "mayOpenFile");
      case "java/net/Socket", "java/net/ServerSocket", "javax/net/ssl/SSLSocket" ->
          parameters.isEmpty() ? null : named(call, "<init>|connect|bind", "opensSocket");
      case "java/net/DatagramSocket", "java/net/MulticastSocket" ->
          named(call, "<init>", "opensSocket");
      case "java/nio/channels/SocketChannel",
          "java/nio/channels/ServerSocketChannel",
          "java/nio/channels/DatagramChannel",
          "java/nio/channels/AsynchronousSocketChannel",
          "java/nio/channels/AsynchronousServerSocketChannel" ->
          parameters.contains("SocketAddress")
              ? named(call, "open|connect|bind|send", "opensSocket")
              : null;
      case "javax/net/SocketFactory",
          "javax/net/ServerSocketFactory",
          "javax/net/ssl/SSLSocketFactory",
          "javax/net/ssl/SSLServerSocketFactory" ->
          parameters.isEmpty() ? null : named(call, "create.*Socket", "opensSocket");
      case "java/net/URL" -> named(call, "openConnection|openStream|getContent", "opensSocket");
      case "java/net/http/HttpClient" -> named(call, "send|sendAsync", "opensSocket");
      case "java/net/http/WebSocket$Builder" -> named(call, "buildAsync", "opensSocket");
      case "com/sun/net/httpserver/HttpServer", "com/sun/net/httpserver/HttpsServer" ->
          named(call, "create", "opensSocket");
      case "java/rmi/Naming", "java/rmi/registry/LocateRegistry" -> "opensSocket";
      case "java/lang/ProcessBuilder" -> named(call, "start|startPipeline", "startsProcess");
      case "java/lang/Runtime" ->
          call.name().equals("exec") ? "startsProcess" : named(call, "exit|halt", "endsJvm");
      case "java/lang/System" ->
          call.name().equals("exit") ? "endsJvm" : named(call, "set.*|clearProperty", "changesJvm");
      case "java/util/Locale", "java/util/TimeZone" -> named(call, "setDefault", "changesJvm");
      case "java/util/prefs/Preferences" -> named(call, "put.*|remove.*|clear", "changesJvm");
      case "java/net/URLClassLoader" -> named(call, "<init>|newInstance", "loadsCode");
      case "java/util/concurrent/SubmissionPublisher" ->
          parameters.isEmpty() ? named(call, "<init>", "usesThreads") : null;
      case "java/util/concurrent/ForkJoinTask",
          "java/util/concurrent/RecursiveTask",
          "java/util/concurrent/RecursiveAction" ->
          named(call, "invokeAll", "usesThreads");
      case "java/util/concurrent/StructuredTaskScope" -> named(call, "fork", "usesThreads");
      case "java/util/concurrent/ConcurrentHashMap" ->
          parameters.startsWith("J")
              ? named(call, "(forEach|search|reduce).*", "usesThreads")
              : null;
      case "java/util/Timer" -> parameters.contains("Ljava/util/Date;") ? "usesThreads" : null;
      default -> null;
    };
  }

  private static @Nullable String ofFiles(String name) {
    return switch (name) {
      case "newOutputStream", "newBufferedWriter" -> "opensFile";
      case "newByteChannel" -> "mayOpenFile";
      case "copy" -> "copiesFile";
      default -> name.matches("(write|create|delete|move|set).*") ? "writesFile" : null;
    };
  }

  private static @Nullable String named(Call call, String names, String guard) {
    return call.name().matches(names) ? guard : null;
  }
}
