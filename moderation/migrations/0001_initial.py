import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import moderation.models.webhook


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Thread",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=200)),
                ("external_id", models.CharField(max_length=500)),
                ("title", models.TextField(blank=True)),
                ("label", models.CharField(blank=True, max_length=500)),
                ("text", models.TextField(blank=True)),
                ("author", models.CharField(blank=True, max_length=500)),
                ("url", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(null=True)),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("flat", models.BooleanField(default=False)),
                ("revision", models.PositiveIntegerField(default=1)),
                ("is_example", models.BooleanField(default=False)),
                ("comment_count", models.PositiveIntegerField(default=0)),
                ("expected_comments", models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=500)),
                ("parent_external_id", models.CharField(blank=True, max_length=500)),
                ("position", models.PositiveIntegerField()),
                ("author", models.CharField(blank=True, max_length=500)),
                ("text", models.TextField(blank=True)),
                ("votes", models.IntegerField(null=True)),
                ("deleted", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(null=True)),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("edited_at", models.DateTimeField(null=True)),
                ("revision", models.PositiveIntegerField(default=1)),
                (
                    "scoring",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Waiting"), (1, "Scored"), (2, "Failed")], default=0
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to="moderation.thread",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Community",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                ("thresholds", models.JSONField(blank=True, default=dict)),
                ("muted_reasons", models.JSONField(blank=True, default=list)),
                ("trusted_authors", models.JSONField(blank=True, default=list)),
                ("fetch_images", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Preference",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="preference",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("blur_all_images", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300, unique=True)),
                ("queues", models.JSONField(default=list)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("holdup", models.TextField(blank=True)),
                ("busy", models.BooleanField(default=False)),
                ("scored", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="ThreadScore",
            fields=[
                (
                    "thread",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="score",
                        serialize=False,
                        to="moderation.thread",
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("scored_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("collaborative", models.FloatField(db_index=True, null=True)),
                ("behaviours", models.JSONField(null=True)),
                ("evidence", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="ThreadState",
            fields=[
                (
                    "thread",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="state",
                        serialize=False,
                        to="moderation.thread",
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("revision", models.PositiveIntegerField()),
                ("value", models.BinaryField()),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("changes", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="CommentScore",
            fields=[
                (
                    "comment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="score",
                        serialize=False,
                        to="moderation.comment",
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("scored_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("derailed", models.FloatField(null=True)),
                ("off_topic", models.FloatField(null=True)),
                ("new_topic", models.FloatField(null=True)),
                ("spam", models.FloatField(null=True)),
                ("toxic", models.FloatField(null=True)),
                ("harm_levels", models.JSONField(null=True)),
                ("targets", models.JSONField(null=True)),
                ("forecast", models.JSONField(null=True)),
                ("attack_forecast", models.FloatField(null=True)),
                ("explanation", models.JSONField(null=True)),
                ("context", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="CommentState",
            fields=[
                (
                    "comment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="state",
                        serialize=False,
                        to="moderation.comment",
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("revision", models.PositiveIntegerField()),
                ("value", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="ScoringFailure",
            fields=[
                (
                    "comment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="failure",
                        serialize=False,
                        to="moderation.comment",
                    ),
                ),
                ("reason", models.CharField(max_length=200)),
                ("count", models.PositiveSmallIntegerField(default=1)),
                ("retry_at", models.DateTimeField(db_index=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Reflagging",
            fields=[
                (
                    "community",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="moderation.community",
                    ),
                ),
                ("after_thread", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Rescoring",
            fields=[
                (
                    "community",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rescoring",
                        serialize=False,
                        to="moderation.community",
                    ),
                ),
                ("below_thread", models.PositiveBigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="RetrainingSchedule",
            fields=[
                (
                    "community",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="schedule",
                        serialize=False,
                        to="moderation.community",
                    ),
                ),
                (
                    "days",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Every day"), (7, "Every week"), (30, "Every 30 days")]
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="thread",
            name="community",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="threads", to="moderation.community"
            ),
        ),
        migrations.CreateModel(
            name="AuthorNote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author", models.CharField(max_length=500)),
                ("text", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "written_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="moderation.community",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("action", models.CharField(max_length=50)),
                ("summary", models.TextField()),
                ("details", models.JSONField(default=dict)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audit_entries",
                        to="moderation.community",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Consensus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("answers", models.JSONField(default=dict)),
                ("votes", models.JSONField(null=True)),
                ("disputed", models.BooleanField(default=False)),
                ("by_people", models.BooleanField(default=False)),
                (
                    "use",
                    models.CharField(
                        choices=[("training", "Training"), ("held_out", "Held Out"), ("none", "None")],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "comment",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consensus",
                        to="moderation.comment",
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consensuses",
                        to="moderation.community",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consensuses",
                        to="moderation.thread",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[("keep", "Kept"), ("remove", "Removed"), ("escalate", "Escalated")],
                        max_length=10,
                    ),
                ),
                ("rule_number", models.PositiveSmallIntegerField(null=True)),
                ("rule_title", models.CharField(blank=True, max_length=200)),
                ("note", models.TextField(blank=True)),
                ("reasons", models.JSONField(default=list)),
                ("edited_at", models.DateTimeField(null=True)),
                ("batch", models.UUIDField(db_index=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("standing", models.BooleanField(default=True)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "comment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="moderation.comment",
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="moderation.community",
                    ),
                ),
                (
                    "replaces",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="moderation.decision",
                    ),
                ),
                (
                    "undone_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EarlierText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("replaced_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "comment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="earlier_texts",
                        to="moderation.comment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.CharField(max_length=200)),
                ("thread_external_id", models.CharField(max_length=500)),
                (
                    "part",
                    models.CharField(
                        choices=[("thread", "Thread"), ("post", "Post"), ("comment", "Comment")],
                        max_length=10,
                    ),
                ),
                ("comment_external_id", models.CharField(blank=True, max_length=500)),
                ("posted_at", models.DateTimeField(null=True)),
                ("scrubbed", models.BooleanField(default=False)),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="moderation.community",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Image",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("original_digest", models.CharField(db_index=True, max_length=64)),
                ("file", models.FileField(upload_to="images")),
                ("thumbnail", models.FileField(upload_to="thumbnails")),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("caption", models.TextField(blank=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("caption", "")), fields=["id"], name="uncaptioned_images"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reference", models.TextField()),
                ("problem", models.CharField(blank=True, max_length=500)),
                ("wanted", models.BooleanField(default=False)),
                ("claimed_at", models.DateTimeField(null=True)),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="moderation.thread",
                    ),
                ),
                (
                    "comment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="moderation.comment",
                    ),
                ),
                (
                    "image",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="attachments",
                        to="moderation.image",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "role",
                    models.PositiveSmallIntegerField(choices=[(1, "Viewer"), (2, "Moderator"), (3, "Admin")]),
                ),
                ("meant_for", models.CharField(blank=True, max_length=100)),
                (
                    "community",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="moderation.community",
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(choices=[("score", "Score"), ("explain", "Explain")], max_length=10),
                ),
                ("wanted_at", models.DateTimeField(null=True)),
                ("severity", models.PositiveSmallIntegerField(default=0)),
                ("claimed_by", models.CharField(blank=True, max_length=300)),
                ("deaths", models.PositiveSmallIntegerField(default=0)),
                (
                    "comment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="moderation.comment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("given", "Given"),
                            ("implied", "Implied"),
                            ("imported", "Imported"),
                            ("settled", "Settled"),
                        ],
                        max_length=10,
                    ),
                ),
                ("answers", models.JSONField(default=dict)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("outdated", models.BooleanField(default=False)),
                (
                    "comment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="moderation.comment",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="moderation.thread",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LabelRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("doubt", "Doubt"),
                            ("random", "Random"),
                            ("second_opinion", "Second Opinion"),
                        ],
                        max_length=20,
                    ),
                ),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "comment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="label_requests",
                        to="moderation.comment",
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="label_requests",
                        to="moderation.community",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.PositiveSmallIntegerField(choices=[(1, "Viewer"), (2, "Moderator"), (3, "Admin")]),
                ),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="moderation.community",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("training", "Training"),
                            ("ready", "Ready"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                ("worker", models.CharField(blank=True, max_length=200)),
                ("woken_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("progress", models.FloatField(default=0)),
                ("losses", models.JSONField(default=list)),
                ("error", models.TextField(blank=True)),
                ("base_version", models.CharField(blank=True, max_length=100)),
                ("file", models.FileField(blank=True, upload_to="adapters")),
                ("trained_on", models.PositiveIntegerField(default=0)),
                ("comparison", models.JSONField(null=True)),
                ("active", models.BooleanField(default=False)),
                ("promoted_at", models.DateTimeField(null=True)),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_versions",
                        to="moderation.community",
                    ),
                ),
                (
                    "compared_with",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="moderation.modelversion",
                    ),
                ),
                (
                    "replaced",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="moderation.modelversion",
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="PasswordReset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=500)),
                ("reporter", models.CharField(blank=True, max_length=500)),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "comment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="moderation.comment",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("title", models.CharField(max_length=200)),
                (
                    "implied_label",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("toxic", "Toxic"),
                            ("harm", "Harm (level 2 or 3)"),
                            ("threat", "Threat (level 3)"),
                            ("spam", "Spam"),
                            ("off_topic", "Off topic"),
                            ("new_topic", "New topic"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rules",
                        to="moderation.community",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="ThreadDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("comments", models.PositiveIntegerField()),
                ("flagged", models.PositiveIntegerField()),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="moderation.community",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="moderation.thread"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "role",
                    models.PositiveSmallIntegerField(choices=[(1, "Viewer"), (2, "Moderator"), (3, "Admin")]),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("last_characters", models.CharField(max_length=4)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("used_at", models.DateTimeField(null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "account",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="token",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("names", models.JSONField(default=list)),
                ("files", models.JSONField(default=list)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("reading", "Reading"),
                            ("question", "Needs your help"),
                            ("preview", "Ready to import"),
                            ("importing", "Importing"),
                            ("done", "Imported"),
                            ("failed", "Could not be read"),
                            ("discarded", "Discarded"),
                        ],
                        db_index=True,
                        default="reading",
                        max_length=20,
                    ),
                ),
                ("only", models.JSONField(default=list)),
                ("columns", models.JSONField(default=dict)),
                ("dates", models.CharField(blank=True, max_length=20)),
                ("fetch_images", models.BooleanField(default=False)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
                ("report", models.JSONField(default=dict)),
                ("preview", models.JSONField(default=dict)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="moderation.community",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.URLField(max_length=2000)),
                ("events", models.JSONField(default=list)),
                (
                    "secret",
                    models.CharField(default=moderation.models.webhook.new_webhook_secret, max_length=100),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("resting_until", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="webhooks",
                        to="moderation.community",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("message_id", models.UUIDField(default=uuid.uuid4)),
                ("comment_key", models.BigIntegerField()),
                (
                    "event",
                    models.CharField(
                        choices=[
                            ("comment.flagged", "Flags"),
                            ("decision.made", "Decisions"),
                            ("decision.reversed", "Reversals"),
                        ],
                        max_length=50,
                    ),
                ),
                ("data", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("claimed_until", models.DateTimeField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("attempted_at", models.DateTimeField(null=True)),
                ("outcome", models.CharField(blank=True, max_length=200)),
                (
                    "webhook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="moderation.webhook",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "thread",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="case",
                        serialize=False,
                        to="moderation.thread",
                    ),
                ),
                ("waiting", models.PositiveIntegerField(default=0)),
                ("escalated", models.PositiveIntegerField(default=0)),
                ("severity", models.PositiveSmallIntegerField(default=0)),
                ("waiting_since", models.DateTimeField(null=True)),
                ("claimed_until", models.DateTimeField(null=True)),
                (
                    "claimed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="moderation.community",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Outlook",
            fields=[
                (
                    "thread",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="outlook",
                        serialize=False,
                        to="moderation.thread",
                    ),
                ),
                ("changes", models.PositiveIntegerField(default=0)),
                ("changes_seen", models.PositiveIntegerField(default=0)),
                ("active_at", models.DateTimeField(null=True)),
                ("collaborative", models.FloatField(null=True)),
                ("risk", models.FloatField(null=True)),
                ("curve", models.JSONField(default=list)),
                ("derailed", models.PositiveIntegerField(default=0)),
                ("foreseen", models.PositiveIntegerField(default=0)),
                ("lead", models.PositiveIntegerField(null=True)),
                ("warned", models.PositiveIntegerField(default=0)),
                ("warned_derailed", models.PositiveIntegerField(default=0)),
                ("unwarned", models.PositiveIntegerField(default=0)),
                ("unwarned_derailed", models.PositiveIntegerField(default=0)),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="moderation.community",
                    ),
                ),
                (
                    "first_warning",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="moderation.comment",
                    ),
                ),
                (
                    "turned_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="moderation.comment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CaseItem",
            fields=[
                (
                    "comment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="item",
                        serialize=False,
                        to="moderation.comment",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("escalated", "Escalated"),
                            ("kept", "Kept"),
                            ("removed", "Removed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("reasons", models.CharField(blank=True, max_length=100)),
                ("targets", models.CharField(blank=True, max_length=100)),
                ("harm", models.PositiveSmallIntegerField(null=True)),
                ("severity", models.PositiveSmallIntegerField(default=0)),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="moderation.case",
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="moderation.community",
                    ),
                ),
                (
                    "decision",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="moderation.decision",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="comment",
            index=models.Index(fields=["thread", "position"], name="comments_in_order"),
        ),
        migrations.AddIndex(
            model_name="comment",
            index=models.Index(fields=["thread", "parent_external_id"], name="comments_by_parent"),
        ),
        migrations.AddIndex(
            model_name="comment",
            index=models.Index(fields=["author", "-id"], name="comments_by_author"),
        ),
        migrations.AddIndex(
            model_name="comment",
            index=models.Index(
                condition=models.Q(("scoring", 0)), fields=["thread", "position"], name="waiting_comments"
            ),
        ),
        migrations.AddConstraint(
            model_name="comment",
            constraint=models.UniqueConstraint(fields=("thread", "external_id"), name="one_comment_per_id"),
        ),
        migrations.AddIndex(
            model_name="thread",
            index=models.Index(fields=["community", "author"], name="threads_by_author"),
        ),
        migrations.AddIndex(
            model_name="thread",
            index=models.Index(
                condition=models.Q(("is_example", True)), fields=["community"], name="example_threads"
            ),
        ),
        migrations.AddConstraint(
            model_name="thread",
            constraint=models.UniqueConstraint(
                fields=("external_id", "source", "community"), name="one_thread_per_id"
            ),
        ),
        migrations.AddIndex(
            model_name="authornote",
            index=models.Index(fields=["community", "author"], name="notes_by_author"),
        ),
        migrations.AddIndex(
            model_name="consensus",
            index=models.Index(
                condition=models.Q(("votes__isnull", False)),
                fields=["community", "-at"],
                name="consensus_shared",
            ),
        ),
        migrations.AddIndex(
            model_name="consensus",
            index=models.Index(fields=["community", "use", "-at"], name="consensus_by_use"),
        ),
        migrations.AddIndex(
            model_name="consensus",
            index=models.Index(
                condition=models.Q(("disputed", True)), fields=["community", "-at"], name="consensus_disputed"
            ),
        ),
        migrations.AddIndex(
            model_name="consensus",
            index=models.Index(
                condition=models.Q(("by_people", True)),
                fields=["community", "-at"],
                name="consensus_by_people",
            ),
        ),
        migrations.AddConstraint(
            model_name="consensus",
            constraint=models.UniqueConstraint(
                condition=models.Q(("comment", None)), fields=("thread",), name="one_consensus_per_thread"
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["community", "at"], name="decisions_by_time"),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("standing", True)), fields=("comment",), name="one_standing_decision"
            ),
        ),
        migrations.AddIndex(
            model_name="erasure",
            index=models.Index(fields=["community", "thread_external_id"], name="erasures_by_thread"),
        ),
        migrations.AddIndex(
            model_name="erasure",
            index=models.Index(
                condition=models.Q(("scrubbed", False)), fields=["id"], name="erasures_to_scrub"
            ),
        ),
        migrations.AddIndex(
            model_name="attachment",
            index=models.Index(condition=models.Q(("wanted", True)), fields=["id"], name="images_to_fetch"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["claimed_by", "kind", "wanted_at"], name="jobs_wanted"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["claimed_by", "kind", "-severity"], name="jobs_worst_first"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(fields=("comment", "kind"), name="one_job_per_kind"),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                condition=models.Q(("origin", "given"), ("outdated", False)),
                fields=("comment", "user"),
                name="one_label_per_person_and_comment",
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                condition=models.Q(("comment", None), ("origin", "given"), ("outdated", False)),
                fields=("thread", "user"),
                name="one_label_per_person_and_thread",
            ),
        ),
        migrations.AddIndex(
            model_name="labelrequest",
            index=models.Index(fields=["community", "closed_at"], name="label_requests_open"),
        ),
        migrations.AddIndex(
            model_name="labelrequest",
            index=models.Index(fields=["community", "purpose", "-closed_at"], name="label_requests_closed"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("community", "user"), name="one_role_per_community"),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(fields=("community", "number"), name="one_version_per_number"),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("active", True)), fields=("community",), name="one_active_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["waiting", "training"])),
                fields=("community",),
                name="one_run_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("comment", "key"), name="one_report_per_key"),
        ),
        migrations.AddConstraint(
            model_name="rule",
            constraint=models.UniqueConstraint(fields=("community", "number"), name="one_rule_per_number"),
        ),
        migrations.AddIndex(
            model_name="threadday",
            index=models.Index(fields=["day", "community", "comments", "flagged"], name="volume_by_day"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["state", "due_at"], name="deliveries_due"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["webhook", "comment_key", "id"], name="deliveries_of_comment"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["webhook", "state", "id"], name="deliveries_in_state"),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                fields=["community", "waiting_since", "waiting", "escalated"], name="cases_by_age"
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["-severity", "waiting_since"], name="cases_worst_first"),
        ),
        migrations.AddIndex(
            model_name="outlook",
            index=models.Index(
                condition=models.Q(("changes__gt", models.F("changes_seen"))),
                fields=["thread"],
                name="outlooks_outdated",
            ),
        ),
        migrations.AddIndex(
            model_name="outlook",
            index=models.Index(
                condition=models.Q(("risk__isnull", False)), fields=["active_at"], name="outlooks_watched"
            ),
        ),
        migrations.AddIndex(
            model_name="outlook",
            index=models.Index(fields=["community", "risk", "thread"], name="outlooks_by_risk"),
        ),
        migrations.AddIndex(
            model_name="outlook",
            index=models.Index(
                fields=["community", "collaborative", "active_at", "thread"], name="outlooks_by_collaboration"
            ),
        ),
        migrations.AddIndex(
            model_name="outlook",
            index=models.Index(
                fields=[
                    "community",
                    "active_at",
                    "warned",
                    "warned_derailed",
                    "unwarned",
                    "unwarned_derailed",
                ],
                name="outlooks_track_record",
            ),
        ),
        migrations.AddIndex(
            model_name="caseitem",
            index=models.Index(
                fields=[
                    "state",
                    "-severity",
                    "queued_at",
                    "comment",
                    "case",
                    "community",
                    "reasons",
                    "targets",
                    "harm",
                ],
                name="items_worst_first",
            ),
        ),
        migrations.AddIndex(
            model_name="caseitem",
            index=models.Index(
                fields=["state", "-decision", "comment", "case", "community", "reasons", "targets", "harm"],
                name="items_latest_first",
            ),
        ),
        migrations.AddIndex(
            model_name="caseitem",
            index=models.Index(
                fields=[
                    "case",
                    "state",
                    "-severity",
                    "queued_at",
                    "comment",
                    "decision",
                    "community",
                    "reasons",
                    "targets",
                    "harm",
                ],
                name="items_of_case",
            ),
        ),
    ]
