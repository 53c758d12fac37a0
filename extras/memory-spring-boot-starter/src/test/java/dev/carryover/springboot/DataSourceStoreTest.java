package dev.carryover.springboot;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.carryover.Carryover;
import dev.carryover.ProjectMemory;
import dev.carryover.postgres.TestServer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.sqlite.SQLiteDataSource;

class DataSourceStoreTest extends StarterTestBase {
  private final ApplicationContextRunner runner =
      createRunnerWithoutStore().withPropertyValues("carryover.store=datasource");

  @Test
  void storeCommitsIndependentlyOfApplicationTransaction() {
    String schema = TestServer.generateSchemaName();
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl("jdbc:" + TestServer.INSTANCE.getUrl());
      pool.setUsername(TestServer.USER);
      pool.setPassword(TestServer.PASSWORD);
      JdbcTemplate jdbc = new JdbcTemplate(pool);
      jdbc.execute("CREATE TABLE orders (id int)");

      runner
          .withPropertyValues(
              "carryover.datasource.schema=" + schema, "carryover.datasource.bean-name=main")
          .withBean("main", DataSource.class, () -> new TransactionAwareDataSourceProxy(pool))
          .withBean("other", DataSource.class, SQLiteDataSource::new)
          .run(context -> {
            ProjectMemory shop = context.getBean(Carryover.class).owner("ann").project("shop");
            new TransactionTemplate(new JdbcTransactionManager(pool))
                .executeWithoutResult(transaction -> {
                  jdbc.update("INSERT INTO orders VALUES (1)");
                  appendRule(shop);
                  waitUntilLearned(shop);
                  assertThat(jdbc.queryForList("SELECT id FROM orders")).hasSize(1);
                  transaction.setRollbackOnly();
                });
            assertThat(listMemoryTexts(shop)).containsExactly(RULE);
          });

      assertThat(jdbc.queryForList("SELECT id FROM orders")).isEmpty();
      assertThat(jdbc.queryForList("SELECT text FROM " + schema + ".memory", String.class))
          .containsExactly(RULE);
    }
  }

  @Test
  void startupFailsWhenDataSourceIsUnusable() {
    assertStartupFails(runner, "requires one DataSource bean, but found []");
    assertStartupFails(
        runner.withBean(DataSource.class, SQLiteDataSource::new),
        "requires PostgreSQL, but the DataSource is for SQLite");
    assertStartupFails(
        runner.withClassLoader(new FilteredClassLoader("dev.carryover.postgres")),
        "requires the dependency dev.carryover:memory-postgres");
  }
}
