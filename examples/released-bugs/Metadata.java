import dev.testlab.*;
import dev.testlab.services.*;
import java.util.List;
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
    App<Store> app = services.app("app", r -> Store.on(r.dataSource(db)));
    for (String name : List.of("a", "b")) {
      Call<String> call = app.call(name, s -> s.transaction().execute(status -> s.store().putIfAbsent("key", name)));
      setup.always(name + "_does_not_throw", call.outcome(), outcome -> outcome.thrown() == null);
    }
  }
}
