package dev.saltbatch.salt;

import java.util.List;
import java.util.Optional;

/** The masters in the settings. */
public record Masters(List<SaltMaster> all) {
    public List<String> names() {
        return all.stream().map(SaltMaster::name).sorted().toList();
    }

    public Optional<SaltMaster> named(String name) {
        return all.stream().filter(master -> master.name().equals(name)).findFirst();
    }
}
