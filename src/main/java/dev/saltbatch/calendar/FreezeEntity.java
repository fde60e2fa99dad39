package dev.saltbatch.calendar;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;

@Entity(name = "MasterFreeze")
@SuppressWarnings("UnusedVariable") // Hibernate and the queries read the fields
class FreezeEntity {
    @Id
    private String master;

    private int number;
    private String comment;
    private String frozenBy;
    private Instant frozenAt;

    protected FreezeEntity() {}
}
