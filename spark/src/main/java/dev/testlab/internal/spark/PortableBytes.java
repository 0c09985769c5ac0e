package dev.testlab.internal.spark;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.space.PartReader;
import dev.testlab.internal.space.PartWriter;
import dev.testlab.internal.space.Semantics;
import java.util.function.Consumer;

/**
 * Bytes with locals and events in them, and before those all that another process needs to decode
 * them.
 */
final class PortableBytes {
  private PortableBytes() {}

  static byte[] seal(Semantics semantics, Consumer<PartWriter> write) {
    PartWriter content = new PartWriter(semantics, new Packer());
    write.accept(content);
    // Written last, since other threads may meet new classes meanwhile.
    PartWriter head = new PartWriter(semantics, new Packer());
    head.firstUses();
    return head.out.bytes(content.out.take()).take();
  }

  static PartReader open(Semantics semantics, byte[] envelope) {
    PartReader head = new PartReader(semantics, new Unpacker(envelope));
    head.firstUses();
    return new PartReader(semantics, new Unpacker(head.in.bytes()));
  }
}
