package dev.testlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.testlab.Address;
import dev.testlab.Constant;
import dev.testlab.Context;
import dev.testlab.Model;
import dev.testlab.Node;
import dev.testlab.Redacted;
import dev.testlab.Setup;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.LongSupplier;
import javax.crypto.spec.SecretKeySpec;

/** Holds a secret of some type in some way, and lets it out by some way. Each run ends badly. */
public final class Leaky implements Model {
  enum Type {
    STRING,
    LINES,
    CHARS,
    BYTES,
    LONG,
    DECIMAL,
    UUID,
    BUILDER,
    LIST,
    MAP,
    OPTIONAL,
    BUFFER,
    RECORD,
    KEY
  }

  enum Holder {
    FIELD,
    CONSTANT,
    STATIC,
    INLINED,
    WIPED,
    FILLED_THROUGH_A_LOCAL,
    COMPONENT,
    INHERITED,
    PRIMITIVE
  }

  enum Exit {
    TEXT,
    ITSELF,
    CHARS,
    BYTES,
    STRING_MESSAGE,
    LONG_MESSAGE,
    TIMER,
    EFFECT,
    DISK,
    CHOICE,
    FIELD,
    EXCEPTION,
    CAUSE,
    ADDRESS,
    PROPERTY,
    NONDETERMINISM
  }

  record Call(Object header) {}

  record Card(String number) {}

  record Login(@Redacted Object password) {}

  /** The compiler copies its constant, so it is never loaded. */
  static final class Keys {
    @Redacted static final String INLINED = "zebra" + INLINED_DIGITS;

    private Keys() {}
  }

  static class Base {
    @Redacted Object inherited = "";
  }

  static final long INLINED_DIGITS = 918273645546L;
  private static final Address<Object> CLIENT = Address.of("client");
  private static final Address<Object> SERVER = Address.of("server");

  @Redacted static Object shared = "";

  /** Every secret shows {@code digits}, whatever its type. */
  @SuppressWarnings("UnnecessaryStringBuilder")
  static Object secret(Type type, long digits) {
    String text = "zebra" + digits;
    return switch (type) {
      case STRING -> text;
      case LINES -> text + "\n\"<é>\\" + "x".repeat(3_000);
      case CHARS -> text.toCharArray();
      case BYTES -> text.getBytes(UTF_8);
      case LONG -> digits;
      case DECIMAL -> BigDecimal.valueOf(digits);
      case UUID -> java.util.UUID.fromString("00000000-0000-4000-8000-" + digits);
      case BUILDER -> new StringBuilder(text);
      case LIST -> new ArrayList<>(List.of(text));
      case MAP -> new HashMap<>(Map.of("key", text));
      case OPTIONAL -> Optional.of(text);
      case BUFFER -> ByteBuffer.wrap(text.getBytes(UTF_8));
      case RECORD -> new Card(text);
      case KEY -> new SecretKeySpec(text.getBytes(UTF_8), "HmacSHA256");
    };
  }

  private static String textOf(Object secret) {
    if (secret instanceof char[] chars) {
      return new String(chars);
    } else if (secret instanceof ByteBuffer buffer) {
      return UTF_8.decode(buffer.duplicate()).toString();
    } else if (secret instanceof SecretKeySpec key) {
      return Base64.getEncoder().encodeToString(key.getEncoded());
    }
    return secret instanceof byte[] bytes ? new String(bytes, UTF_8) : secret.toString();
  }

  record Plan(Type type, Holder holder, Exit exit, boolean isOpaque) {}

  static final class Client extends Base implements Node<Object> {
    @Constant final Plan plan;
    @Constant final LongSupplier digits;
    @Constant @Redacted final Object constant;
    @Redacted Object field = "";
    @Redacted long primitive;
    Object copy = "";

    Client(Plan plan, LongSupplier digits) {
      this.plan = plan;
      this.digits = digits;
      this.constant =
          plan.holder() == Holder.CONSTANT ? secret(plan.type(), digits.getAsLong()) : "";
    }

    @Override
    public void onStart(Context<Object> context) {
      field = plan.holder() == Holder.FIELD ? secret(plan.type(), digits.getAsLong()) : "";
      context.setTimer("go");
    }

    @Override
    public void onMessage(Object message, Context<Object> context) {
      Object fresh = secret(plan.type(), digits.getAsLong());
      switch (plan.holder()) {
        case FIELD -> leak(field, context);
        case CONSTANT -> leak(constant, context);
        case STATIC -> leak(shared, context);
        case INLINED -> leak(Keys.INLINED, context);
        case COMPONENT -> leak(new Login(fresh).password(), context);
        case WIPED -> {
          field = fresh;
          leak(fresh, context);
          field = "";
        }
        case FILLED_THROUGH_A_LOCAL -> {
          List<Object> local = new ArrayList<>();
          field = local;
          local.add(fresh);
          leak(fresh, context);
          local.clear();
        }
        case INHERITED -> {
          inherited = fresh;
          leak(fresh, context);
          inherited = "";
        }
        case PRIMITIVE -> {
          primitive = digits.getAsLong();
          leak(primitive, context);
          primitive = 0;
        }
      }
    }

    private void leak(Object secret, Context<Object> context) {
      String text = textOf(secret);
      switch (plan.exit()) {
        case TEXT -> context.send(SERVER, new Call("Bearer " + text));
        case ITSELF -> context.send(SERVER, new Call(secret));
        case CHARS -> context.send(SERVER, new Call(text.toCharArray()));
        case BYTES -> context.send(SERVER, new Call(text.getBytes(UTF_8)));
        case STRING_MESSAGE -> context.send(SERVER, text);
        case LONG_MESSAGE ->
            context.send(
                SERVER, new Call((" ".repeat(490) + text + " ".repeat(2_000)).getBytes(UTF_8)));
        case TIMER -> context.setTimer(new Call(text));
        case EFFECT -> context.effect(new Call(text));
        case DISK -> context.disk().write(text, text);
        case CHOICE -> context.choose(List.of(text, "other"));
        case FIELD, PROPERTY -> copy = text;
        case EXCEPTION -> throw new IllegalStateException("bad token " + text);
        case CAUSE -> throw new IllegalStateException("failed", new IOException(text));
        case ADDRESS -> context.send(Address.of(text), "lost");
        case NONDETERMINISM ->
            copy =
                " ".repeat(390)
                    + text
                    + ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      }
      context.send(SERVER, "done");
    }
  }

  static final class Server implements Node<Object> {
    boolean isDone;

    @Override
    public void onMessage(Object message, Context<Object> context) {
      isDone = true;
    }
  }

  static long digitsOf(Holder holder, int seed) {
    return holder == Holder.INLINED
        ? INLINED_DIGITS
        : new SplittableRandom(seed).nextLong(100_000_000_000L, 1_000_000_000_000L);
  }

  @Override
  public void define(Setup setup) {
    Plan plan =
        new Plan(
            setup.param("type", Type.STRING),
            setup.param("holder", Holder.FIELD),
            setup.param("exit", Exit.TEXT),
            setup.param("opaque", false));
    long digits = digitsOf(plan.holder(), setup.param("seed", 0));
    shared = plan.holder() == Holder.STATIC ? secret(plan.type(), digits) : "";
    if (plan.isOpaque()) {
      setup.opaque(
          CLIENT,
          environment -> {
            Client client = new Client(plan, () -> digits);
            return new Node<Object>() {
              @Override
              public void onStart(Context<Object> context) {
                client.onStart(context);
              }

              @Override
              public void onMessage(Object message, Context<Object> context) {
                client.onMessage(message, context);
              }
            };
          });
    } else {
      LongSupplier supplier = () -> digits;
      var client = setup.node(CLIENT, () -> new Client(plan, supplier));
      setup.always(
          "no_copy",
          client,
          node -> {
            if (plan.exit() == Exit.PROPERTY && !node.copy.equals("")) {
              throw new IllegalStateException("holds " + node.copy);
            }
            return true;
          });
    }
    setup.limitTimers(1);
    setup.always("never_done", setup.node(SERVER, Server::new), server -> !server.isDone);
  }
}
