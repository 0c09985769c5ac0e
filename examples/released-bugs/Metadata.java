import dev.testlab.*;
import dev.testlab.services.*;
import java.util.*;
import javax.sql.DataSource;
import org.springframework.integration.jdbc.metadata.JdbcMetadataStore;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Integration 3282: of two transactions that call putIfAbsent, the loser throws a duplicate key. */
public class Metadata implements Model {
  record Store(JdbcMetadataStore store, TransactionTemplate transaction) {
    static Store on(DataSource source) {
      JdbcMetadataStore store = new JdbcMetadataStore(source);
      store.afterPropertiesSet();
      return new Store(store, new TransactionTemplate(new DataSourceTransactionManager(source)));
    }
  }

  public void define(Setup setup) {
    Services services = Services.of(setup);
    Database db = services.database("db", "create table int_metadata_store (metadata_key varchar(255), "
        + "metadata_value varchar(4000), region varchar(100), primary key (metadata_key, region))");
    App<Store> app = services.app("app", r -> Store.on(r.dataSource(db))).crashes(setup.param("crashes", 0));
    List<View<Boolean>> winners = new ArrayList<>();
    for (int number = 1; number <= setup.param("calls", 2); number++) {
      String name = "put-" + number;
      Call<String> call = app.call(name, s -> s.transaction().execute(status -> s.store().putIfAbsent("key", name)));
      setup.always(name + "_does_not_throw", call.outcome(), outcome -> outcome.thrown() == null);
      winners.add(call.outcome().map(outcome -> outcome.returned() && outcome.value() == null));
    }
    setup.always("one_winner", View.all(winners), won -> Collections.frequency(won, true) <= 1);
  }
}
