package dev.saltbatch.batch;

import static dev.saltbatch.batch.Story.givenBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.saltbatch.batch.model.MinionState;
import dev.saltbatch.batch.state.Command;
import dev.saltbatch.batch.state.HistoryEntry;
import dev.saltbatch.batch.state.Restrictions;
import dev.saltbatch.batch.time.OpeningHours;
import dev.saltbatch.batch.time.Window;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calendars and freezes. */
class StartTimesTest {
    /** Each pair is a window, in seconds from the story's start. */
    private static Restrictions windows(int... seconds) {
        return new Restrictions(
                null,
                Map.of(
                        "nights",
                        new OpeningHours(IntStream.range(0, seconds.length / 2)
                                .mapToObj(at -> new Window(
                                        Story.START.plusSeconds(seconds[2 * at]),
                                        Story.START.plusSeconds(seconds[2 * at + 1])))
                                .toList())));
    }

    @ParameterizedTest
    @CsvSource({"pause, paused/paused", "freeze, running/frozen", "close, running/outside_window"})
    void aJobThatStillWaitsInLineForTheMasterIsTakenBack(String cause, String outcome) {
        var batch = givenBatch("batch: 1, calendar: 'nights'")
                .on(2)
                .with(story -> story.restrictions = windows(0, 100, 1000, 1200))
                .with(story -> story.jobsWaitInLine = true)
                .started();
        assertThat(batch.line).hasSize(1);

        switch (cause) {
            case "pause" -> batch.command(new Command(Command.Kind.PAUSE, "operator"));
            case "freeze" -> batch.restrict(new Restrictions("Frozen.", batch.restrictions.calendars()));
            default -> batch.secondsPass(100);
        }

        assertThat(batch.line).isEmpty();
        assertThat(batch.in(MinionState.QUEUED)).containsExactly("m1", "m2");
        assertThat(batch.outcome()).isEqualTo(outcome);
    }

    @Test
    void aBatchGoesOnNightAfterNightAndPingsAnewAtEachOpening() {
        var batch = givenBatch("batch: 1, calendar: 'nights'")
                .on(4)
                .with(story -> story.restrictions = windows(100, 200, 1000, 1200))
                .started();
        assertThat(batch.outcome()).isEqualTo("scheduled/outside_window");
        assertThat(batch.published).isEmpty();

        batch.secondsPass(210);
        batch.succeedsOn("m1");
        assertThat(batch.outcome()).isEqualTo("running/outside_window");
        assertThat(batch.rows.status.nextOpening()).isEqualTo(Story.START.plusSeconds(1000));
        assertThat(batch.rows.history.values())
                .extracting(HistoryEntry::text)
                .contains("The window has closed. 1 still at work may finish.");

        batch.dies("m2");
        batch.serviceRestarts();
        int calls = batch.published.size();
        batch.secondsPass(780);
        assertThat(batch.published).hasSize(calls);
        batch.secondsPass(25);
        assertThat(batch.outcomeOf("m2")).isEqualTo("down/no_answer");
        batch.succeedsOn("m3", "m4");
        assertThat(batch.outcome()).isEqualTo("partial/minions_down");
    }

    @Test
    void aMinionStartsOnlyIfItsLearnedTimeFitsAndOneThatFitsNoWindowIsReported() {
        var batch = givenBatch("batch: 3, calendar: 'nights'")
                .on(3)
                .with(story -> {
                    story.restrictions = windows(0, 100, 1000, 1500);
                    story.earlierSeconds.putAll(Map.of("m1", 50, "m2", 900, "m3", 300));
                })
                .started();
        assertThat(batch.running()).containsExactly("m1");
        assertThat(batch.outcomeOf("m2")).isEqualTo("skipped/fits_no_window");
        assertThat(batch.rows.status.checkpoint().expectedEnd()).isAfter(Story.START.plusSeconds(1000));

        batch.succeedsOn("m1");
        batch.secondsPass(1001);
        batch.succeedsOn("m3");
        assertThat(batch.outcome()).isEqualTo("failed/fits_no_window");
    }

    @Test
    void aFreezeAndACalendarThatIsEditedOrGoneHoldTheNextMinion() {
        var batch = givenBatch("batch: 1, calendar: 'nights'")
                .on(2)
                .with(story -> story.restrictions = windows(0, 1000))
                .started();
        batch.restrict(new Restrictions("Frozen by ada.", batch.restrictions.calendars()));
        batch.succeedsOn("m1");
        assertThat(batch.outcome()).isEqualTo("running/frozen");

        batch.restrict(Restrictions.NONE);
        assertThat(batch.rows.status.reason().text()).contains("no window in the coming year");
        batch.restrict(windows(0, 50));
        assertThat(batch.running()).containsExactly("m2");
    }
}
