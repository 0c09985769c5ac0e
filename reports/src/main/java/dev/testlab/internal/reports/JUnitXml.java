package dev.testlab.internal.reports;

import static java.util.stream.Collectors.joining;

import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A run as CI servers read it: a test for each check, and one for each failure. */
public final class JUnitXml {
  /** {@code problem} is the element that tells what is wrong, or nothing. */
  private record Entry(
      String group, String name, Duration time, String problem, String message, String body) {}

  private JUnitXml() {}

  public static String render(RunReport report) {
    List<Entry> entries = new ArrayList<>();
    for (Check check : report.checks()) {
      // What a check found is an entry of its own, and it would count twice.
      boolean isClean = List.of("verified", "sampled", "fixed").contains(check.verdict());
      String problem =
          isClean ? "" : !check.isComplete() && report.failsIfIncomplete() ? "error" : "skipped";
      entries.add(
          new Entry(
              "checks",
              check.scenario().show() + " · " + check.scenario().strategy(),
              check.elapsed(),
              problem,
              check.verdict() + ": " + check.message(),
              check.text()));
    }
    for (FiledFailure failure : report.failures()) {
      String problem =
          !failure.blocks() ? "skipped" : failure.category().failsTheRun() ? "failure" : "error";
      entries.add(
          new Entry(
              "failures",
              failure.diagnosis().key(),
              Duration.ZERO,
              problem,
              failure.diagnosis().message() + "; rerun: " + failure.rerun(),
              failure.text(report.profile())));
    }
    StringWriter text = new StringWriter();
    try {
      write(report, entries, XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text));
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text + "\n";
  }

  private static void write(RunReport report, List<Entry> entries, XMLStreamWriter xml)
      throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", Text.printable("testlab." + report.profile()));
    xml.writeAttribute("tests", String.valueOf(entries.size()));
    for (String problem : List.of("failure", "error", "skipped")) {
      xml.writeAttribute(
          problem.equals("skipped") ? problem : problem + "s",
          String.valueOf(
              entries.stream().filter(entry -> entry.problem().equals(problem)).count()));
    }
    xml.writeAttribute("time", seconds(report.elapsed()));
    Map<String, Integer> names = new HashMap<>();
    for (Entry entry : entries) {
      // GitLab keeps only the first of two equal names.
      int count = names.merge(entry.name(), 1, Integer::sum);
      xml.writeCharacters("\n  ");
      xml.writeStartElement("testcase");
      xml.writeAttribute(
          "classname", Text.printable("testlab." + report.profile() + "." + entry.group()));
      xml.writeAttribute("name", Text.printable(entry.name()) + (count > 1 ? " #" + count : ""));
      xml.writeAttribute("time", seconds(entry.time()));
      if (!entry.problem().isEmpty()) {
        xml.writeStartElement(entry.problem());
        xml.writeAttribute("message", Text.printable(entry.message()));
        xml.writeCharacters(entry.body().lines().map(Text::printable).collect(joining("\n")));
        xml.writeEndElement();
      }
      xml.writeEndElement();
    }
    xml.writeEndDocument();
    xml.close();
  }

  private static String seconds(Duration time) {
    return BigDecimal.valueOf(time.toMillis(), 3).toPlainString();
  }
}
