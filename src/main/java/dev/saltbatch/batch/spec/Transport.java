package dev.saltbatch.batch.spec;

/** Which machines a target can name: minions, hosts of the master's salt-ssh roster, or both. */
public enum Transport {
    MINION,
    SSH,
    BOTH
}
