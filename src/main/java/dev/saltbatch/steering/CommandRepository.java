package dev.saltbatch.steering;

import org.springframework.data.repository.Repository;

public interface CommandRepository extends Repository<CommandEntity, Long> {
    CommandEntity save(CommandEntity command);

    boolean existsById(Long id);
}
