package dev.testlab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

/** The parts of the API that do something by themselves. */
class DeclarationsTest {
  @Test
  void addressesOfOneNameAreOneObject() {
    assertThat(Address.of("a bank".substring(2))).isSameAs(Address.of("bank"));
    assertThatIllegalArgumentException().isThrownBy(() -> Address.of(" "));
  }

  @Test
  void theOrderOfANetworksRulesDoesNotMatter() {
    assertThat(Network.fifo().lossy(1).duplicating(2))
        .isEqualTo(Network.fifo().duplicating(2).lossy(1))
        .isNotEqualTo(Network.fifo().lossy(2).duplicating(1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Network.unordered().lossy(1).duplicating())
        .withMessageContaining("remove lossy(n)");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Network.unordered().duplicating().lossy(1))
        .withMessageContaining("remove lossy(n)");
  }

  @Test
  void aRegisterSwapsOnlyWhatItExpects() {
    Register register = new Register(null);
    assertThat(register.apply(new Register.CompareAndSet("a", "b"))).isEqualTo(false);
    assertThat(register.apply(new Register.Read())).isNull();
    assertThat(register.apply(new Register.CompareAndSet(null, "c"))).isEqualTo(true);
    assertThat(register.apply(new Register.Read())).isEqualTo("c");
  }

  @Test
  void aStoreKeepsItsKeysApart() {
    KeyValueStore store = new KeyValueStore();
    store.apply(new KeyValueStore.Put("a", 1));
    store.apply(new KeyValueStore.Put("b", 2));
    store.apply(new KeyValueStore.Remove("a"));
    assertThat(store.apply(new KeyValueStore.Get("a"))).isNull();
    assertThat(store.apply(new KeyValueStore.Get("b"))).isEqualTo(2);
  }
}
