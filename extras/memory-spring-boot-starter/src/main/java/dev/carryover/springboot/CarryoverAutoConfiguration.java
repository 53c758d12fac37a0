package dev.carryover.springboot;

import dev.carryover.Carryover;
import dev.carryover.chat.ToolMapper;
import dev.carryover.spi.MemoryListener;
import dev.carryover.springai.CarryoverAdvisor;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/// Defines the [Carryover] bean and its integrations. The application can replace each of them.
@AutoConfiguration
@EnableConfigurationProperties(CarryoverProperties.class)
public final class CarryoverAutoConfiguration {
  CarryoverAutoConfiguration() {}

  @Bean
  @ConditionalOnMissingBean
  Carryover carryover(CarryoverProperties properties, ApplicationContext context) {
    return new CarryoverFactory(properties, context).createEngine();
  }

  /// Adds the listeners after all beans exist, so that a listener can depend on the engine.
  @Bean
  SmartInitializingSingleton carryoverListenerRegistrar(
      Carryover engine, ObjectProvider<MemoryListener> listeners) {
    return () -> listeners.orderedStream().forEach(engine::addListener);
  }

  @Bean
  @ConditionalOnMissingBean
  @ConditionalOnBooleanProperty(name = "carryover.learning.enabled", matchIfMissing = true)
  BackgroundLearner carryoverBackgroundLearner(Carryover engine, CarryoverProperties properties) {
    return new BackgroundLearner(engine, properties.learning());
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(HealthIndicator.class)
  static class HealthConfiguration {
    @Bean
    @ConditionalOnMissingBean(name = {"carryoverHealthIndicator", "carryoverHealthContributor"})
    @ConditionalOnEnabledHealthIndicator("carryover")
    CarryoverHealthIndicator carryoverHealthIndicator(Carryover engine) {
      return new CarryoverHealthIndicator(engine);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterBinder.class)
  static class MetricsConfiguration {
    @Bean
    @ConditionalOnMissingBean
    CarryoverMetrics carryoverMetrics() {
      return new CarryoverMetrics();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({ChatClientRequest.class, CarryoverAdvisor.class})
  static class AdvisorConfiguration {
    @Bean
    @ConditionalOnMissingBean
    CarryoverAdvisor carryoverAdvisor(
        Carryover engine,
        CarryoverProperties properties,
        ObjectProvider<ToolMapper> toolMapper,
        ObjectProvider<BackgroundLearner> learner) {
      CarryoverAdvisor advisor =
          CarryoverAdvisor.perRequest(
                  new RequestProjectResolver(engine, properties.advisor())::resolveProject)
              .withToolMapper(toolMapper.getIfAvailable(() -> ToolMapper.DEFAULT));
      if (properties.advisor().tools()) {
        advisor = advisor.withTools();
      }
      // The learner receives each capture as an event, so the advisor's own learning task is
      // redundant.
      return learner.getIfAvailable() == null ? advisor : advisor.inBackground(_ -> {});
    }
  }
}
