package dev.saltbatch.template;

import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface TemplateRepository extends Repository<TemplateEntity, TemplateEntity.Key> {
    record Roles(String name, String json) {}

    record LastVersion(String name, Long version) {}

    @Query(
            "select t from Template t where t.latest and t.id.name > :after and locate(lower(:search), lower(t.id.name)) > 0 order by t.id.name")
    List<TemplateEntity> findLatest(String after, String search, Limit most);

    @Query("select t from Template t where t.latest and t.id.name = :name")
    Optional<TemplateEntity> findLatest(String name);

    @Query("select t from Template t where t.id.name = :name")
    List<TemplateEntity> findVersions(String name);

    @Query(
            "select t.id.version, t.updatedBy, t.updatedAt from Template t where t.id.name = :name order by t.id.version desc")
    List<Templates.Version> findHistory(String name);

    Optional<TemplateEntity> findById(TemplateEntity.Key id);

    @Query("select t.id.name, t.launcherRoles from Template t where t.latest and t.launcherRoles <> '[]'")
    List<Roles> findRoles();

    /** Those of deleted templates too. */
    @Query("select t.id.name, max(t.id.version) from Template t where t.id.name in :names group by t.id.name")
    List<LastVersion> findLastVersions(List<String> names);

    @Modifying
    @Query("update Template t set t.latest = false where t.latest and t.id.name in :names")
    int retire(List<String> names);

    <S extends TemplateEntity> List<S> saveAllAndFlush(Iterable<S> templates);
}
