package dev.testlab.internal.spark;

import dev.testlab.internal.packing.Packer;
import dev.testlab.internal.packing.Unpacker;
import dev.testlab.internal.semantics.PartReader;
import dev.testlab.internal.semantics.PartWriter;
import dev.testlab.internal.semantics.Semantics;
import dev.testlab.internal.semantics.StepTable;
import java.util.function.Consumer;

/**
 * Bytes with locals and events in them, and before those all that another process needs to decode
 * them.
 */
final class PortableBytes {
  private PortableBytes() {}

  static byte[] seal(StepTable table, Consumer<PartWriter> write) {
    PartWriter content = new PartWriter(table, new Packer());
    write.accept(content);
    // Written last, since other threads may meet new classes meanwhile.
    PartWriter head = new PartWriter(table, new Packer());
    head.firstUses();
    return head.out.bytes(content.out.take()).take();
  }

  static PartReader open(Semantics semantics, byte[] envelope) {
    PartReader head = new PartReader(semantics, new Unpacker(envelope));
    head.firstUses();
    return new PartReader(semantics, new Unpacker(head.in.bytes()));
  }
}
