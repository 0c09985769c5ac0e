package dev.testlab.internal.jvm;

/** What has too many values to try each. A verdict names those that its search met. */
public enum Sampled {
  FRESH_VALUES("random ids and whole-range draws"),
  CLOCK("the system clock"),
  LARGE_TABLES("the orders of hash tables with more than six elements"),
  SHARED_STATE("the values of statics and shared objects that steps change"),
  APP_START("hash orders and random draws while an app starts");

  public final String words;

  Sampled(String words) {
    this.words = words;
  }
}
