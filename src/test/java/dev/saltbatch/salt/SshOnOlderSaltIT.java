package dev.saltbatch.salt;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

@Tag("matrix")
class SshOnOlderSaltIT {
    @Nested
    class Salt3006 extends SshIT {
        @Override
        String saltVersion() {
            return "3006.29";
        }
    }

    @Nested
    class Salt3007 extends SshIT {
        @Override
        String saltVersion() {
            return "3007.16";
        }
    }
}
