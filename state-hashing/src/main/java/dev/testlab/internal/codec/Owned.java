package dev.testlab.internal.codec;

import java.util.List;

/**
 * Some fields of one object, to be encoded or filled.
 *
 * @param pinned objects outside those fields that references may lead to. They are not copied: a
 *     reference comes back to the object in the same place of the list
 */
public record Owned(Object owner, Fields fields, List<Object> pinned) {}
