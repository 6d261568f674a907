package com.shop;

import org.testng.Assert;
import org.testng.SkipException;
import org.testng.annotations.AfterClass;
import org.testng.annotations.Test;

public class TillTest {
  @Test
  public void passes() {}

  @Test
  public void sums() {
    Assert.assertEquals(1 + 1, 3); // fails: sums
  }

  @Test
  public void skipped() {
    throw new SkipException("no printer");
  }

  @AfterClass
  public void close() {
    throw new IllegalStateException("cannot close"); // fails: cannot close
  }
}
