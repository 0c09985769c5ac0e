package dev.testlab;

import dev.testlab.internal.api.Outside;

/** Where {@link NodeRef#isUp} and {@link NodeRef#effects} start. */
record OutsideView(NodeRef<?> node) implements View<Outside.Seen>, Outside {}
