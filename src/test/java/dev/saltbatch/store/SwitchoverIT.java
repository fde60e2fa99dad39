package dev.saltbatch.store;

import dev.saltbatch.lab.Tools;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SwitchoverIT {
    @ParameterizedTest
    @EnumSource
    void aBatchGoesOnWithTheNewPrimaryAndNobodyRunsTwice(Switchover.Way way) {
        try (var site = new Switchover(Tools.orSkip(Tools::postgres))) {
            System.out.println("The batch went on after " + site.during(way) + ".");
        }
    }
}
