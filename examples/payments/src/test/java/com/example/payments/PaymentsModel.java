package com.example.payments;

import dev.testlab.Model;
import dev.testlab.Setup;
import dev.testlab.View;
import dev.testlab.services.Database;
import dev.testlab.services.Services;
import dev.testlab.services.spring.SpringApp;
import java.util.List;
import java.util.Map;

public class PaymentsModel implements Model {
  @Override
  public void define(Setup setup) {
    String guard = "payments.guard=" + setup.param("guard", "claim");
    Services services = Services.of(setup);
    Database db = services.database("db").seed("insert into orders values ('o1', 990, 'NEW')");
    var outside = services.dependency("outside", Outside::new);
    var app =
        services.app(
            "payments",
            r -> {
              Provider provider = r.port(Provider.class, outside);
              var beans = Map.of("provider", provider, "broker", r.port(Broker.class, outside));
              return SpringApp.start(PaymentsApplication.class, r, db, beans, guard);
            });
    app.crashes(setup.param("crashes", 0)).ticks(1);
    for (String name : List.of("click", "double-click")) {
      app.run(name, context -> context.getBean(Checkout.class).pay("o1")).attempts(2);
    }

    setup.always("charged_at_most_once", outside.state(), seen -> seen.charges <= 1);
    View<Long> paid = db.number("select count(*) from orders where status = 'PAID'");
    View<Boolean> isPublished = View.of(paid, outside.state(), (n, s) -> n == 0 || s.hasHeard);
    setup.atEnd("paid_is_published", isPublished, holds -> holds);
  }
}
