from reports.samples import failing, item, night

CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8"}


def test_the_page_and_what_it_shows_follow_the_browsers_language(idle):
    _, folder = night(idle.service.workspace, 1, item("a"), failing("b"))
    asked = {"texts": ["No dialog is open.", "Unheard of", "\ud800"], "run": folder.name}
    assert idle.post("/internal/retold", asked, headers=CHINESE).json() == {
        "texts": ["没有打开的对话框。", "Unheard of", "?"],
        "verdict": "未就绪：2 个任务中有 1 个失败，1 个通过。",
    }
    assert (
        idle.post("/internal/retold", asked).json()["verdict"].startswith("Not ready: 1 of 2 tasks")
    )
    assert '<html lang="zh-CN">' in idle.get("/", headers=CHINESE).text
    assert '<html lang="en">' in idle.get("/").text
    refused = [
        idle.post("/internal/retold", {"run": name}).status_code for name in ("none", "../tasks")
    ]
    assert refused == [404, 403]
