package dev.saltbatch.cli.login;

import dev.saltbatch.cli.common.Exit;
import dev.saltbatch.cli.common.Login;
import dev.saltbatch.cli.common.SavedLogins;
import dev.saltbatch.cli.common.Subcommand;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(
        name = "logout",
        description = "Forget the default login, or the one that --service names. Its token stays valid.")
public final class LogoutCommand extends Subcommand implements Runnable {
    @Override
    public void run() {
        String name = Optional.ofNullable(options().serviceName())
                .or(() -> SavedLogins.read().byDefault().map(Login::name))
                .orElseThrow(() -> Exit.badInput("No login is the default. Name one with --service."));

        SavedLogins.change(saved -> saved.remove(name));
        output().tell("The login " + name + " is forgotten.");
    }
}
