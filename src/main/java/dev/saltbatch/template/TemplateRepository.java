package dev.saltbatch.template;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface TemplateRepository extends Repository<TemplateEntity, TemplateEntity.Key> {
    record Roles(String name, String json) {}

    @Query("select t from Template t where t.latest order by t.id.name")
    List<TemplateEntity> findLatest();

    @Query("select t from Template t where t.latest and t.id.name = :name")
    Optional<TemplateEntity> findLatest(String name);

    @Query("select t from Template t where t.id.name = :name")
    List<TemplateEntity> findVersions(String name);

    Optional<TemplateEntity> findById(TemplateEntity.Key id);

    @Query("select t.id.name, t.launcherRoles from Template t where t.latest and t.launcherRoles <> '[]'")
    List<Roles> findRoles();

    @Query("select coalesce(max(t.id.version), 0) from Template t where t.id.name = :name")
    long findLastVersion(String name);

    @Query("select min(s.name) from Schedule s where s.template = :name")
    Optional<String> findUser(String name);

    @Modifying
    @Query("update Template t set t.latest = false where t.latest and t.id.name = :name and t.id.version = :version")
    int retire(String name, long version);

    TemplateEntity saveAndFlush(TemplateEntity template);
}
