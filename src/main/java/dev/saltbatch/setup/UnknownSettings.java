package dev.saltbatch.setup;

import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.stereotype.Component;

/**
 * Refuses a key that its group of settings does not have, since a token with {@code function} for {@code functions} may run anything.
 * The environment is left alone: Kubernetes puts variables of its own there, named after the Service.
 */
@Component
final class UnknownSettings implements ConfigurationPropertiesBindHandlerAdvisor {
    private static final ConfigurationPropertyName OURS = ConfigurationPropertyName.of("saltbatch");

    @Override
    public BindHandler apply(BindHandler next) {
        return new AbstractBindHandler(next) {
            @Override
            public <T> @Nullable Bindable<T> onStart(
                    ConfigurationPropertyName group, Bindable<T> target, BindContext context) {
                Class<?> type = target.getType().toClass();
                if (OURS.isAncestorOf(group) && type.isRecord()) {
                    refuseOthers(group, type.getRecordComponents(), context);
                }
                return super.onStart(group, target, context);
            }
        };
    }

    private static void refuseOthers(ConfigurationPropertyName group, RecordComponent[] fields, BindContext context) {
        List<String> known = Stream.of(fields).map(RecordComponent::getName).toList();
        for (var source : context.getSources()) {
            if (source instanceof IterableConfigurationPropertySource names
                    && !(source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource)) {
                for (ConfigurationPropertyName name : names.filter(group::isAncestorOf)) {
                    String key = name.getElement(group.getNumberOfElements(), Form.UNIFORM);
                    if (known.stream().noneMatch(key::equalsIgnoreCase)) {
                        throw new SetupException(name + " is no setting. Correct its name, or leave it out.");
                    }
                }
            }
        }
    }
}
