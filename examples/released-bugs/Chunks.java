import dev.testlab.*;
import dev.testlab.services.*;
import javax.sql.DataSource;
import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.*;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.*;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** Spring Batch 5199: a crash between a chunk's commit and the update of its step's row writes the chunk twice. */
public class Chunks implements Model {
  /** Reads the numbers from 1, and keeps its place in the step's context. */
  static class Reader implements ItemStreamReader<Integer> {
    final int items;
    int read;

    Reader(int items) {
      this.items = items;
    }

    public void open(ExecutionContext context) {
      read = context.getInt("read", 0);
    }

    public Integer read() {
      return read < items ? Integer.valueOf(++read) : null;
    }

    public void update(ExecutionContext context) {
      context.putInt("read", read);
    }
  }

  static void runJob(DataSource source, int items) throws Exception {
    JdbcTransactionManager transactions = new JdbcTransactionManager(source);
    JdbcJobRepositoryFactoryBean factory = new JdbcJobRepositoryFactoryBean();
    factory.setDataSource(source);
    factory.setTransactionManager(transactions);
    factory.afterPropertiesSet();
    JobRepository jobs = factory.getObject();
    TaskExecutorJobOperator operator = new TaskExecutorJobOperator();
    operator.setJobRepository(jobs);
    operator.setJobRegistry(new MapJobRegistry());
    operator.afterPropertiesSet();
    ItemWriter<Integer> writer = chunk -> chunk.forEach(item -> new JdbcTemplate(source).update("insert into written values (?)", item));
    Job job = new JobBuilder("job", jobs)
        .start(new StepBuilder("step", jobs).<Integer, Integer>chunk(1).transactionManager(transactions).reader(new Reader(items)).writer(writer).build())
        .build();
    JobExecution last = jobs.getLastJobExecution("job", new JobParameters());
    if (last != null && last.isRunning()) {
      operator.recover(last);
    }
    operator.start(job, new JobParameters());
  }

  public void define(Setup setup) {
    Services services = Services.of(setup);
    Database db = services.database("db", "create table written (item int)")
        .prepare(new ResourceDatabasePopulator(new ClassPathResource("org/springframework/batch/core/schema-postgresql.sql"))::execute);
    int items = setup.param("items", 1);
    int crashes = setup.param("crashes", 1);
    services.app("app", r -> r.dataSource(db)).crashes(crashes).run("job", source -> runJob(source, items)).attempts(1 + crashes);
    setup.always("written_once", db.number("select count(*) - count(distinct item) from written"), n -> n == 0);
    setup.sometimes("written", db.number("select count(*) from written"), n -> n == items);
  }
}
