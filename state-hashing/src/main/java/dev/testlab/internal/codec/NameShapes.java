package dev.testlab.internal.codec;

import java.io.File;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.UnknownHostException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Values that name something: a locale, a charset, a file, a host. None is ever looked up. */
final class NameShapes {
  private NameShapes() {}

  static @Nullable Shape of(Object value) {
    if (value instanceof Locale) {
      return new AtomShape<>(Locale.class, NameShapes::print, NameShapes::parseLocale);
    } else if (value instanceof Charset) {
      return new AtomShape<>(Charset.class, Charset::name, Charset::forName);
    } else if (value instanceof Path) {
      return new AtomShape<>(Path.class, NameShapes::print, Path::of);
    } else if (value.getClass() == File.class) {
      return new AtomShape<>(File.class, File::getPath, File::new);
    } else if (value instanceof URL) {
      return new AtomShape<>(URL.class, NameShapes::print, NameShapes::parseUrl);
    } else if (value instanceof InetAddress) {
      return PartsShape.<InetAddress>value(InetAddress.class, NameShapes::address)
          .part("host", it -> Internals.get(Internals.get(it, "holder", Object.class), "hostName"))
          .part("address", it -> HexFormat.of().formatHex(it.getAddress()))
          .part("scope", NameShapes::scopeOf)
          .shownAs(InetAddress::toString);
    } else if (value instanceof InetSocketAddress) {
      return PartsShape.<InetSocketAddress>value(InetSocketAddress.class, NameShapes::socketAddress)
          .part("address", InetSocketAddress::getAddress)
          .part("host", InetSocketAddress::getHostString)
          .part("port", InetSocketAddress::getPort)
          .shownAs(it -> it.getHostString() + ":" + it.getPort());
    }
    return null;
  }

  /** A language tag cannot tell an ill-formed locale, such as {@code new Locale("en_US")}. */
  private static String print(Locale locale) {
    String tag = locale.toLanguageTag();
    String fields =
        String.join("/", locale.getLanguage(), locale.getCountry(), locale.getVariant());
    for (String text : List.of(tag, fields)) {
      if (parseLocale(text).equals(locale)) {
        return text;
      }
    }
    throw Refusals.unusual(Locale.class, "is ill-formed");
  }

  private static Locale parseLocale(String text) {
    String[] fields = text.split("/", 3);
    return fields.length < 3
        ? Locale.forLanguageTag(text)
        : new Locale(fields[0], fields[1], fields[2]);
  }

  private static String print(Path path) {
    if (path.getFileSystem() != Path.of("").getFileSystem()
        || !Path.of(path.toString()).equals(path)) {
      throw Refusals.unusual(Path.class, "is not a name on the default file system");
    }
    return path.toString();
  }

  /** Compares the parts, since {@code URL.equals} looks the host up. */
  private static String print(URL url) {
    String text = url.toExternalForm();
    if (!partsOf(parseUrl(text)).equals(partsOf(url))) {
      throw Refusals.unusual(URL.class, "its text does not tell in full");
    }
    return text;
  }

  private static List<@Nullable Object> partsOf(URL url) {
    return Arrays.asList(
        url.getProtocol(),
        url.getUserInfo(),
        url.getHost(),
        url.getPort(),
        url.getPath(),
        url.getQuery(),
        url.getRef(),
        Internals.get(url, "handler"));
  }

  private static URL parseUrl(String text) {
    try {
      return new URL(text);
    } catch (MalformedURLException e) {
      throw Refusals.unusual(URL.class, "its text does not tell in full");
    }
  }

  /** Returns -1 for an address without a scope. */
  private static int scopeOf(InetAddress address) {
    if (!(address instanceof Inet6Address six)) {
      return -1;
    } else if (six.getScopedInterface() != null) {
      throw Refusals.unusual(Inet6Address.class, "is tied to a network interface");
    }
    return six.getHostAddress().contains("%") ? six.getScopeId() : -1;
  }

  private static InetAddress address(PartsShape.Parts parts) {
    String host = parts.orNull("host", String.class);
    byte[] bytes = HexFormat.of().parseHex(parts.text("address"));
    try {
      return bytes.length == Integer.BYTES
          ? InetAddress.getByAddress(host, bytes)
          : Inet6Address.getByAddress(host, bytes, parts.number("scope"));
    } catch (UnknownHostException e) {
      throw new IllegalStateException("an address of " + bytes.length + " bytes", e);
    }
  }

  private static InetSocketAddress socketAddress(PartsShape.Parts parts) {
    InetAddress address = parts.orNull("address", InetAddress.class);
    return address == null
        ? InetSocketAddress.createUnresolved(parts.text("host"), parts.number("port"))
        : new InetSocketAddress(address, parts.number("port"));
  }
}
