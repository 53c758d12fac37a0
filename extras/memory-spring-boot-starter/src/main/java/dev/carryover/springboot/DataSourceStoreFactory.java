package dev.carryover.springboot;

import dev.carryover.MemoryConfigException;
import dev.carryover.StoreException;
import dev.carryover.postgres.PostgresStore;
import dev.carryover.store.MemoryStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.util.ClassUtils;

/// Opens the PostgreSQL store on the application's [DataSource]. It is a separate class, because
/// `memory-postgres` is optional.
record DataSourceStoreFactory(
    CarryoverProperties.Datasource properties, ApplicationContext context) {
  MemoryStore createStore() {
    try {
      DataSource dataSource = unwrapTransactionProxy(findDataSource());
      requirePostgres(dataSource);
      return new PostgresStore(dataSource, properties.schema());
    } catch (SQLException e) {
      throw new StoreException(
          "The application's DataSource has no connection: " + e.getMessage(), e);
    }
  }

  private DataSource findDataSource() {
    String beanName = properties.beanName();
    List<String> beanNames =
        List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(context, DataSource.class));
    if (beanName != null && !context.containsBean(beanName)) {
      throw new MemoryConfigException(
          "carryover.datasource.bean-name must be one of %s, but was '%s'."
              .formatted(beanNames, beanName));
    }
    DataSource dataSource =
        beanName == null
            ? context.getBeanProvider(DataSource.class).getIfUnique()
            : context.getBean(beanName, DataSource.class);
    if (dataSource == null) {
      throw new MemoryConfigException(
          "carryover.store=datasource requires one DataSource bean, but found %s. Define one, or set carryover.datasource.bean-name."
              .formatted(beanNames));
    }
    return dataSource;
  }

  /// The proxy returns the connection of the application's current transaction, which the store
  /// would commit or roll back.
  private DataSource unwrapTransactionProxy(DataSource dataSource) throws SQLException {
    if (ClassUtils.isPresent(
            "org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy",
            context.getClassLoader())
        && dataSource.isWrapperFor(TransactionAwareDataSourceProxy.class)) {
      return Objects.requireNonNull(
          dataSource.unwrap(TransactionAwareDataSourceProxy.class).getTargetDataSource());
    }
    return dataSource;
  }

  private static void requirePostgres(DataSource dataSource) throws SQLException {
    try (Connection connection = dataSource.getConnection()) {
      String productName = connection.getMetaData().getDatabaseProductName();
      if (!productName.equals("PostgreSQL")) {
        throw new MemoryConfigException(
            "carryover.store=datasource requires PostgreSQL, but the DataSource is for %s."
                .formatted(productName));
      }
    }
  }
}
