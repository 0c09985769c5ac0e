package com.example.microraft;

import dev.testlab.Register;
import io.microraft.statemachine.StateMachine;
import java.util.List;
import java.util.function.Consumer;

/** What MicroRaft replicates. */
final class RegisterMachine implements StateMachine {
  private final Register register = new Register(0);

  @Override
  public Object runOperation(long commitIndex, Object operation) {
    return register.apply((Register.Operation) operation);
  }

  @Override
  public void takeSnapshot(long commitIndex, Consumer<Object> chunks) {
    chunks.accept(register.apply(new Register.Read()));
  }

  @Override
  public void installSnapshot(long commitIndex, List<Object> chunks) {
    register.apply(new Register.Write(chunks.get(0)));
  }

  @Override
  public Object getNewTermOperation() {
    return new Register.Read();
  }
}
