package dev.saltbatch;

import dev.saltbatch.cli.Cli;
import dev.saltbatch.doctor.Doctor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;

/** The service or, given a command, its command line. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
public class Saltbatch {
    public static void main(String[] args) {
        if (Cli.isCommand(args)) {
            System.exit(Cli.execute(Doctor::examine, args));
        }
        SpringApplication.run(Saltbatch.class, args);
    }
}
