import dev.testlab.*;
import java.util.stream.IntStream;

/** Fails after a run that is too large in one way: the bytes of a node, a choice, the messages in flight, or a loop. */
public class Oversized implements Model {
  record Size(int megabytes, int options, int flight, int loop) {}

  static final Address<Integer> WORKER = Address.of("worker");

  static class Worker implements Node<Integer> {
    @Constant final Size size;
    byte[] buffer;
    int count;

    Worker(Size size) {
      this.size = size;
      this.buffer = new byte[size.megabytes() << 20];
    }

    public void onStart(Context<Integer> context) {
      context.setTimer(-1);
    }

    public void onMessage(Integer message, Context<Integer> context) {
      if (size.loop() > 0) {
        count = (count + 1) % size.loop();
        context.setTimer(message);
      } else if (message >= 0) {
        count++;
        if (buffer.length > 0) buffer[buffer.length / 2]++;
      } else if (context.choose(IntStream.range(0, size.options()).boxed().toList()) == size.options() - 1) {
        IntStream.range(0, size.flight()).forEach(number -> context.send(WORKER, number));
      }
    }
  }

  public void define(Setup setup) {
    Size size = new Size(setup.param("megabytes", 0), setup.param("options", 1), setup.param("flight", 4), setup.param("loop", 0));
    var worker = setup.node(WORKER, () -> new Worker(size));
    setup.network(Network.fifo());
    if (size.loop() > 0) {
      setup.eventually("ends", worker, node -> false);
    } else {
      setup.always("few", worker, node -> node.count < size.flight());
    }
  }
}
