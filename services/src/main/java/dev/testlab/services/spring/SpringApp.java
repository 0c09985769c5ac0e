package dev.testlab.services.spring;

import dev.testlab.services.Database;
import dev.testlab.services.Resources;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;

/**
 * Starts a Spring Boot application with its data source, its clock and named beans replaced, and
 * with no web server.
 */
public final class SpringApp {
  private static final String DATA_SOURCE = "testlabDataSource";

  /**
   * By default, Spring Boot drops and creates tables at each start if the database is H2. A real
   * restart keeps them.
   */
  private static final Map<String, Object> DEFAULTS_OF_A_RESTART =
      Map.of(
          "spring.jpa.hibernate.ddl-auto", "none",
          "spring.sql.init.mode", "never",
          "spring.batch.jdbc.initialize-schema", "never",
          "spring.integration.jdbc.initialize-schema", "never",
          "spring.quartz.jdbc.initialize-schema", "never",
          "spring.session.jdbc.initialize-schema", "never");

  private SpringApp() {}

  /**
   * Returns the application's context.
   *
   * @param beans by name, what takes the place of the application's own, such as ports
   * @param properties each as {@code name=value}; they override the application's
   */
  public static ConfigurableApplicationContext start(
      Class<?> application,
      Resources resources,
      Database database,
      Map<String, ?> beans,
      String... properties) {
    Map<String, Object> settings =
        new LinkedHashMap<>(
            Map.of(
                "spring.main.banner-mode",
                "off",
                "logging.level.root",
                "off",
                "spring.main.web-application-type",
                "none"));
    if (!resources.isFirstStart()) {
      // The first start has migrated the schema. Finding that out again would be dozens of steps.
      settings.putAll(
          Map.of("spring.flyway.enabled", "false", "spring.liquibase.enabled", "false"));
    }
    for (String property : properties) {
      int equals = property.indexOf('=');
      if (equals < 1) {
        throw new IllegalArgumentException(
            "a property is given as name=value, not '" + property + "'");
      }
      settings.put(property.substring(0, equals).strip(), property.substring(equals + 1));
    }
    SpringApplication spring = new SpringApplication(application);
    spring.setWebApplicationType(WebApplicationType.NONE);
    spring.setRegisterShutdownHook(false);
    spring.setDefaultProperties(resources.isFirstStart() ? Map.of() : DEFAULTS_OF_A_RESTART);
    // It only loads classes ahead of time, on a thread of its own.
    spring.setListeners(
        spring.getListeners().stream()
            .filter(
                listener ->
                    !listener.getClass().getSimpleName().startsWith("BackgroundPreinitializ"))
            .toList());
    spring.addInitializers(
        (GenericApplicationContext context) -> {
          context
              .getEnvironment()
              .getPropertySources()
              .addFirst(new MapPropertySource("testlab", settings));
          // With a data source there, Spring Boot configures none.
          context.registerBeanDefinition(
              DATA_SOURCE, definitionOf(resources.pool(database), DataSource.class));
          context.addBeanFactoryPostProcessor(
              factory -> replace(factory, resources, database, beans));
        });
    return spring.run(
        settings.entrySet().stream()
            .filter(
                setting ->
                    setting.getKey().matches("logging\\..*|spring\\.(main|profiles|config)\\..*"))
            .map(setting -> "--" + setting)
            .toArray(String[]::new));
  }

  private static void replace(
      ConfigurableListableBeanFactory factory,
      Resources resources,
      Database database,
      Map<String, ?> beans) {
    List<String> sources = List.of(factory.getBeanNamesForType(DataSource.class, true, false));
    if (sources.size() > 1) {
      ((BeanDefinitionRegistry) factory).removeBeanDefinition(DATA_SOURCE);
    }
    List<String> left =
        sources.stream()
            .filter(name -> !name.equals(DATA_SOURCE) && !beans.containsKey(name))
            .toList();
    if (left.size() > 1) {
      throw new IllegalArgumentException(
          "the application has the data sources "
              + left
              + "; name all but one among the beans, each with its resources.pool(...)");
    }
    left.forEach(name -> replace(factory, name, resources.pool(database)));
    for (String name : factory.getBeanNamesForType(Clock.class, true, false)) {
      replace(factory, name, resources.clock());
    }
    new TreeMap<String, Object>(beans)
        .forEach(
            (name, bean) -> {
              if (!factory.containsBeanDefinition(name)) {
                throw new IllegalArgumentException(
                    "the application has no bean called "
                        + name
                        + " to replace. Those of its type are "
                        + Stream.of(bean.getClass().getInterfaces())
                            .flatMap(
                                type -> Stream.of(factory.getBeanNamesForType(type, true, false)))
                            .toList());
              }
              replace(factory, name, bean);
            });
  }

  private static void replace(ConfigurableListableBeanFactory factory, String name, Object bean) {
    BeanDefinitionRegistry registry = (BeanDefinitionRegistry) factory;
    BeanDefinition old = factory.getBeanDefinition(name);
    RootBeanDefinition definition = definitionOf(bean, bean.getClass());
    definition.setPrimary(old.isPrimary());
    registry.removeBeanDefinition(name);
    registry.registerBeanDefinition(name, definition);
  }

  private static RootBeanDefinition definitionOf(Object bean, Class<?> type) {
    RootBeanDefinition definition = new RootBeanDefinition(type);
    definition.setInstanceSupplier(() -> bean);
    return definition;
  }
}
