package com.example.payments;

import dev.testlab.Model;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.services.Database;
import dev.testlab.services.Dependency;
import dev.testlab.services.Services;
import dev.testlab.services.spring.SpringApp;
import java.util.List;
import java.util.Map;

public class PaymentsModel implements Model {
  static class Outside implements Provider, Broker {
    int charges;
    boolean hasHeard;

    @Override
    public void charge(String order, long cents) {
      charges++;
    }

    @Override
    public void publish(String order) {
      hasHeard = true;
    }
  }

  @Override
  public void define(Setup setup) {
    String guard = "payments.guard=" + setup.param("guard", "claim");
    Services services = Services.of(setup);
    Database db = services.database("db").seed("insert into orders values ('o1', 990, 'NEW')");
    Dependency<Outside> outside = services.dependency("outside", Outside::new);
    var app =
        services.app(
            "payments",
            r -> {
              var beans =
                  Map.of(
                      "provider",
                      r.port(Provider.class, outside),
                      "broker",
                      r.port(Broker.class, outside));
              return SpringApp.start(PaymentsApplication.class, r, db, beans, guard);
            });
    app.crashes(setup.param("crashes", 0)).ticks(1);
    for (String name : List.of("click", "double-click")) {
      app.run(name, context -> context.getBean(Checkout.class).pay("o1")).attempts(2);
    }
    setup.always("charged_at_most_once", outside.state(), seen -> seen.charges <= 1);
    View<Long> paid = db.number("select count(*) from orders where status = 'PAID'");
    setup.atEnd(
        "paid_is_published",
        View.of(paid, outside.state(), (n, seen) -> n == 0 || seen.hasHeard),
        is -> is);
  }
}
