package dev.saltbatch.store.jpa;

import org.springframework.data.repository.Repository;

interface CommandRepository extends Repository<CommandEntity, Long> {
    CommandEntity save(CommandEntity command);

    boolean existsById(Long id);
}
