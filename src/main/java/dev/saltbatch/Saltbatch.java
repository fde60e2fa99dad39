package dev.saltbatch;

import dev.saltbatch.cli.Cli;
import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Terminal;
import dev.saltbatch.cli.setup.ServiceUser;
import dev.saltbatch.logging.Redacted;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;

/** The service or, given a command, its command line. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
public class Saltbatch {
    public static void main(String[] args) {
        if (Cli.isCommand(args)) {
            System.exit(Cli.execute(args));
        }
        if (ServiceUser.isSomebodyElse()) {
            new Terminal()
                    .remark(
                            "Start the service with: sudo systemctl start saltbatch. For the commands, see: saltbatch --help");
            System.exit(Exit.BAD_INPUT);
        }

        Thread.setDefaultUncaughtExceptionHandler(Saltbatch::threadDied);
        SpringApplication.run(Saltbatch.class, args);
    }

    /** After an error such as running out of memory, nothing can be trusted to work. Every batch outlives an exit. */
    private static void threadDied(Thread thread, Throwable cause) {
        try {
            LoggerFactory.getLogger(Saltbatch.class)
                    .error("The thread {} has died.", thread.getName(), Redacted.of(cause));
        } finally {
            if (cause instanceof VirtualMachineError) {
                Runtime.getRuntime().halt(3);
            }
        }
    }
}
