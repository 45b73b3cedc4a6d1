"""The projection widget and a question in Firefox and WebKit, through WebDriver."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

TIMEOUT_SECONDS = 120
COUNT_PIXELS_SCRIPT = """const [canvas] = arguments;
const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
return new Uint32Array(data.buffer).filter(Boolean).length;"""


def find_executable(*names):
    paths = [path for name in names if (path := shutil.which(name))]
    return paths[0] if paths else pytest.skip(f"needs {names[0]} on the PATH")


@contextmanager
def start_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = find_executable("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(
        options, webdriver.FirefoxService(find_executable("geckodriver"))
    ) as driver:
        yield driver


@contextmanager
def start_webkit():
    driver_path = find_executable("WebKitWebDriver")
    command = [find_executable("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display_server:
        try:
            display = f":{display_server.stdout.readline().strip()}"
            service = webdriver.WebKitGTKService(driver_path, env=os.environ | {"DISPLAY": display})
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            display_server.terminate()


@pytest.mark.parametrize("start_browser", [start_firefox, start_webkit])
def test_projection_widget_and_question(site, start_browser):
    with start_browser() as driver:

        def find_element(selector):
            element = wait.until(lambda _: driver.find_element(By.CSS_SELECTOR, selector))
            script = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})"
            driver.execute_script(script, element)
            return element

        wait = WebDriverWait(driver, TIMEOUT_SECONDS, poll_frequency=0.05)
        driver.get((site / "02_projection_onto_lines.html").as_uri())
        canvas = find_element("#widget-projection canvas")
        wait.until(lambda _: driver.execute_script(COUNT_PIXELS_SCRIPT, canvas) > 1000)
        slider = find_element("#widget-projection input")
        slider.send_keys(Keys.ARROW_RIGHT * 45)
        wait.until(lambda _: "1.806" in find_element("#widget-projection .pcalab-readouts").text)

        drag = ActionChains(driver).click_and_hold(find_element("#widget-projection canvas"))
        drag.move_by_offset(0, -120).release().perform()
        wait.until(lambda _: 70 < int(slider.get_property("value")) < 110)

        for answer, expected in [("135", "a common mistake"), ("45", "Correct.")]:
            find_element("#exercise-best_angle input").clear()
            find_element("#exercise-best_angle input").send_keys(answer, Keys.ENTER)
            wait.until(lambda _, text=expected: text in find_element("#exercise-best_angle").text)
