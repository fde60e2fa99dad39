package dev.saltbatch.template;

import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Outages;
import dev.saltbatch.store.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Component;

@Component
class JpaTemplateStore implements TemplateStore {
    private final TemplateRepository templates;
    private final SealedJson json;
    private final Sql sql;

    JpaTemplateStore(TemplateRepository templates, BatchCipher cipher, Sql sql) {
        this.templates = templates;
        this.json = new SealedJson(cipher, "template");
        this.sql = sql;
    }

    @Override
    public List<Stored> all() {
        return Outages.detect(() -> templates.findLatest()).stream()
                .map(row -> row.toView(json))
                .toList();
    }

    @Override
    public Optional<Stored> find(String name) {
        return Outages.detect(() -> templates.findLatest(name)).map(row -> row.toView(json));
    }

    @Override
    public Optional<Stored> find(String name, long version) {
        return Outages.detect(() -> templates.findById(new TemplateEntity.Key(name, version)))
                .map(row -> row.toView(json));
    }

    @Override
    public Map<String, List<String>> launcherRoles() {
        return Outages.detect(templates::findRoles).stream()
                .collect(Collectors.toMap(
                        TemplateRepository.Roles::name,
                        roles -> List.of(StoredJson.read(roles.json(), String[].class))));
    }

    @Override
    public Optional<Stored> put(String name, Map<String, ?> definition, @Nullable Long replaced, Editor by) {
        try {
            return sql.commit(() -> replaced != null && templates.retire(name, replaced) == 0
                    ? Optional.<Stored>empty()
                    : Optional.of(templates
                            .saveAndFlush(new TemplateEntity(
                                    new TemplateEntity.Key(name, templates.findLastVersion(name) + 1),
                                    definition,
                                    by.name(),
                                    json))
                            .toView(json)));
        } catch (DataIntegrityViolationException meanwhile) {
            return Optional.empty();
        }
    }

    @Override
    public void delete(String name) {
        sql.commit(() -> templates.retire(name, templates.findLastVersion(name)));
    }
}
