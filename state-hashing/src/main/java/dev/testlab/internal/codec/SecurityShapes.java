package dev.testlab.internal.codec;

import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.HexFormat;

/** Digests and keys of the JDK's own providers. */
final class SecurityShapes {
  private SecurityShapes() {}

  /** A public or private key, by its standard encoding. Traces do not show it. */
  static Shape key(Key sample) {
    return PartsShape.<Key>value(
            sample.getClass(),
            parts ->
                restoreKey(parts.text("algorithm"), parts.flag("public"), parts.text("encoded")))
        .part("algorithm", Key::getAlgorithm)
        .part("public", key -> key instanceof PublicKey)
        .part("encoded", SecurityShapes::encodingOf)
        .checkedBy(
            (key, out) -> {
              Key copy = restoreKey(key.getAlgorithm(), key instanceof PublicKey, encodingOf(key));
              if (copy.getClass() != key.getClass()) {
                throw notEncodable();
              }
            })
        .shownAs(
            key ->
                key.getAlgorithm() + (key instanceof PublicKey ? " public key" : " private key"));
  }

  private static String encodingOf(Key key) {
    byte[] encoded = key.getEncoded();
    if (encoded == null) {
      throw notEncodable();
    }
    return HexFormat.of().formatHex(encoded);
  }

  private static Key restoreKey(String algorithm, boolean isPublic, String encoded) {
    byte[] bytes = HexFormat.of().parseHex(encoded);
    try {
      KeyFactory factory = KeyFactory.getInstance(algorithm);
      return isPublic
          ? factory.generatePublic(new X509EncodedKeySpec(bytes))
          : factory.generatePrivate(new PKCS8EncodedKeySpec(bytes));
    } catch (GeneralSecurityException e) {
      throw notEncodable();
    }
  }

  private static UnsupportedValueException notEncodable() {
    return Refusals.unusual(Key.class, "cannot be rebuilt from its encoding");
  }

  /** A digest, with the input that it has taken so far. */
  static Shape digest() {
    return PartsShape.mutable(MessageDigest.class, SecurityShapes::restore)
        .part("algorithm", MessageDigest::getAlgorithm)
        .part("phase", digest -> Internals.get(digest, "state"))
        .part("length", SecurityShapes::lengthOf)
        .part("blocks", it -> lengthOf(it) == 0 ? null : Internals.get(engineOf(it), "state"))
        .part("rest", SecurityShapes::restOf)
        .checkedBy(
            (digest, out) -> {
              if (!engineOf(digest).getClass().getName().startsWith("sun.security.provider.")
                  || digest.getAlgorithm().equalsIgnoreCase("MD2")) {
                throw Refusals.unusual(MessageDigest.class, "is not the JDK's own MD5 or SHA");
              }
            })
        .shownAs(SecurityShapes::show);
  }

  private static Object engineOf(MessageDigest digest) {
    return Internals.get(digest, "digestSpi", Object.class);
  }

  /** A finished digest counts -1, and resets itself on its next use. */
  private static long lengthOf(MessageDigest digest) {
    return Math.max(0, Internals.get(engineOf(digest), "bytesProcessed", Long.class));
  }

  /** Returns the input that does not fill a block yet. */
  private static byte[] restOf(MessageDigest digest) {
    Object engine = engineOf(digest);
    return Arrays.copyOf(
        Internals.get(engine, "buffer", byte[].class),
        lengthOf(digest) == 0 ? 0 : Internals.get(engine, "bufOfs", Integer.class));
  }

  private static MessageDigest restore(PartsShape.Parts parts) {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance(parts.text("algorithm"), "SUN");
    } catch (GeneralSecurityException e) {
      throw Refusals.unusual(MessageDigest.class, "is not the JDK's own MD5 or SHA");
    }
    long length = parts.get("length", Long.class);
    if (length > 0) {
      digest.update(parts.get("rest", byte[].class));
      Internals.set(engineOf(digest), "state", parts.get("blocks", Object.class));
      Internals.set(engineOf(digest), "bytesProcessed", length);
    }
    Internals.set(digest, "state", parts.number("phase"));
    return digest;
  }

  private static String show(MessageDigest digest) {
    try {
      byte[] soFar = ((MessageDigest) digest.clone()).digest();
      return digest.getAlgorithm() + " " + HexFormat.of().formatHex(soFar);
    } catch (CloneNotSupportedException e) {
      return digest.getAlgorithm();
    }
  }
}
